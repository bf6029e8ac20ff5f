"""Sound as scripts see it: cues, loops, priorities, fades and ends, on the ticks that Sierra's AdLib driver gives."""
