"""This package turns bytes and text into typed values and back, with Construct grammars. It reads game folders too."""
