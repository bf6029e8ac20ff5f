"""These tests follow Flight Simulator's palette note routine by routine, and then cover lighting in scenes."""

import numpy as np
import pytest
from PIL import Image

from sci0 import PaletteSystem, Sci0Error
from sci0.graphics import lighting, raster
from sci0.graphics.lighting import BASE, FIXED, GROUND, PANEL, SKY, TEXTURES
from sci0.graphics.planes import EGA
from tests.support import DEMO, ROOM, colours, palette, play, read_png, save_picture


def flat(value):
    return np.full((256, 3), value, np.uint8)


def haze(value):
    return np.full((16, 256), value, np.uint8)


def textures(name):
    return flat({"a": 200, "b": 100}[name]), haze(ord(name))


@pytest.fixture
def system():
    made = PaletteSystem()
    made.init_palette(flat(10), flat(20), haze(1))
    return made


@pytest.fixture
def night(system):
    """This is the palette system just after a PALETTE at half brightness, before the frame toggle."""
    system.brightness = 50
    system.palette("a", textures, file_number=7)
    return system


def test_the_sections_cover_the_256_colours():
    sections = [(section.start, section.stop - 1) for section in (BASE, FIXED, PANEL, SKY, GROUND, TEXTURES)]
    assert sections == [(0, 115), (116, 127), (128, 159), (160, 175), (176, 191), (192, 255)]


def test_buffers_and_variables_start_at_zero_but_for_the_presets():
    new = PaletteSystem()
    assert [bool(new.vgb_palette[section].any()) for section in (BASE, FIXED, PANEL, SKY, GROUND, TEXTURES)] == [
        0,
        1,
        0,
        1,
        1,
        0,
    ]
    assert (new.update_color_flag, new.file_number, new.color_range, new.color_range_set, new.vgb_colors.any()) == (
        0,
    ) * 5


def test_init_palette_loads_116_colours_the_splash_and_the_haze_table(system):
    assert (system.vgb_palette == 10).all(axis=1).nonzero()[0].tolist() == list(range(116))
    assert colours(system.vgb_colors) == colours(system.registers) == {20}
    assert colours(system.haze_table) == {1}


def test_only_a_haze_driver_has_a_table():
    plain = PaletteSystem()
    plain.init_palette(flat(1), flat(2))
    plain.palette("a", textures)
    assert plain.haze_table is None


def test_the_panel_takes_entries_128_to_159(system):
    before = system.vgb_palette.copy()
    system.panel_palette(flat(77))
    assert (system.vgb_palette != before).any(axis=1).nonzero()[0].tolist() == list(range(128, 160))


def test_the_sky_hazing_sets(system):
    for cloud, expected in (("white", lighting.WHITE_CLOUD_COLORS), ("overcast", lighting.OVERCAST_CLOUD_COLORS)):
        system.sky_haze(cloud)
        assert np.array_equal(system.vgb_palette[SKY], expected)


def test_palette_loads_adjusts_and_sets_the_flags(night):
    assert (colours(night.vgb_palette[TEXTURES]), colours(night.vgb_palette[BASE])) == ({200}, {10})
    assert colours(night.vgb_colors[TEXTURES]) == {100}
    assert (night.palette_name, night.file_number, night.color_range) == ("a", 7, 64)
    assert (night.update_color_flag, night.color_range_set, colours(night.haze_table)) == (1, 1, {ord("a")})


def test_palette_of_the_same_name_only_sets_the_range(night):
    night.frame_toggle()
    night.night_color_range(10)
    night.palette("a", lambda name: pytest.fail("loaded again"))
    assert (night.color_range, night.update_color_flag, night.color_range_set) == (64, 0, 0)
    night.palette("b", textures)
    assert (colours(night.vgb_palette[TEXTURES]), colours(night.haze_table)) == ({100}, {ord("b")})


def test_the_registers_change_only_at_the_frame_toggle(night):
    night.night_color_range(60)
    night.time_change(25)
    assert colours(night.registers) == {20}
    night.frame_toggle()
    assert np.array_equal(night.registers, night.vgb_colors)
    assert (night.update_color_flag, night.color_range_set) == (0, 0)


def test_the_toggle_does_nothing_without_the_flag(system):
    system.vgb_colors[:] = 99
    system.frame_toggle()
    assert colours(system.registers) == {20}


def test_night_color_range_after_palette_copies_the_set_aside_colours(night):
    night.night_color_range(60)
    assert night.color_range_set == 2
    assert night.vgb_colors[250:, 0].tolist() == [100, 100, 200, 200, 200, 200]


def test_night_color_range_on_its_own_only_sets_the_range(night):
    night.frame_toggle()
    night.night_color_range(60)
    assert (night.color_range, night.color_range_set, night.update_color_flag) == (60, 0, 0)
    assert colours(night.vgb_colors[TEXTURES]) == {100}


def test_the_toggle_copies_the_set_aside_colours_if_color_range_set_is_2(night):
    night.night_color_range(62)
    night.vgb_colors[:] = 0
    night.frame_toggle()
    assert night.registers[253:, 0].tolist() == [0, 200, 200]


@pytest.mark.parametrize("count", [0, 1, 60, 64])
def test_time_change_dims_only_the_texture_colours_below_the_range(night, count):
    night.night_color_range(count)
    night.time_change(25)
    dimmed = (night.vgb_colors != night.vgb_palette).any(axis=1).nonzero()[0].tolist()
    assert dimmed == list(range(192, 192 + count))


def test_ranges_are_checked(system):
    with pytest.raises(Sci0Error, match="0 to 64"):
        system.night_color_range(65)
    with pytest.raises(Sci0Error, match="0 to 100"):
        system.time_change(101)


def test_our_haze_table_runs_from_clear_to_solid():
    table = lighting.make_haze_table(lighting.default_palette())
    assert table[0].tolist() == list(range(256))
    assert len(colours(table[15])) == 1


def shown(scene, game=DEMO):
    return play(f'{scene} (Snapshot "s")', game).snapshots["s"]


def test_output_is_exact_ega_until_asked_and_by_day():
    plain, day = shown(ROOM), shown(ROOM + "(TimeOfDay day)")
    assert (plain.lit, day.lit) == (False, True)
    assert np.array_equal(plain.displayed.rgb(), EGA[plain.screen])
    assert np.array_equal(day.displayed.rgb(), EGA[plain.screen])


def test_night_dims_the_room_and_spares_lamps_windows_and_the_status_line():
    windows = '(AddMenu) (DrawStatus "Score") (NewWindow 100 100 130 200 NULL 0 -1 0 9) (Display "Hi")'
    night = shown(ROOM + windows + "(NightColorRange 62) (TimeOfDay night)")
    same = (night.displayed.rgb() == EGA[night.screen]).all(axis=2)
    spared = np.isin(night.screen, (0, 14, 15))
    spared[:10] = spared[110:139, 100:200] = True
    assert np.array_equal(same, spared)


def test_a_closed_window_leaves_no_bright_patch():
    assert np.array_equal(
        shown(ROOM + '(TimeOfDay dusk) (Print "Hi")').displayed.rgb(), shown(ROOM + "(TimeOfDay dusk)").displayed.rgb()
    )


def test_lighting_redraws_no_picture_and_touches_no_plane(monkeypatch):
    plain = shown(ROOM)
    draws = []
    original = raster.draw_steps
    monkeypatch.setattr(raster, "draw_steps", lambda *arguments: draws.append(original(*arguments)))
    lit = shown(ROOM + "(TimeOfDay night 20) (Haze 9) (NightColorRange 50) (Wait 30)")
    assert len(draws) == 1
    assert all(
        np.array_equal(getattr(lit, name), getattr(plain, name)) for name in ("screen", "visual", "priority", "control")
    )


def test_a_fade_runs_while_the_scene_goes_on():
    light = [shown(ROOM + f"(TimeOfDay night 60) (Wait {ticks})").displayed.rgb().mean() for ticks in (0, 30, 60, 90)]
    assert light[0] > light[1] > light[2] == light[3]


def test_haze_thickens_with_distance(tmp_path):
    save_picture(tmp_path, 1, palette(0, "00"), "colour 0", "fill 0,0", "priority 14", "line 0,5 9,5")
    greys = shown(ROOM + "(Haze 15)", tmp_path).displayed.rgb()[10:, :, 0].astype(int)
    assert (greys[0, 50], greys[189, 50], greys[5, 5]) == (0xAA, 0, 0)
    assert (np.diff(greys[:, 50]) <= 0).all()


def write_pcx(path, index, colour):
    image = Image.new("P", (64, 40), index)
    image.putpalette(bytes(colour) * 256)
    image.save(path)


def test_palette_haze_and_panel_files_come_from_the_game(game):
    (game / "Fog.PAL").write_bytes(bytes(value for value in range(256) for _ in range(3)))
    (game / "fog.haz").write_bytes(bytes(range(256)) + bytes([200]) * 15 * 256)
    write_pcx(game / "panel.pcx", 0, (1, 2, 3))
    clear = shown(ROOM + '(Palette "fog") (PanelPalette "panel.pcx") (AddMenu) (DrawStatus "")', game)
    assert np.array_equal(clear.displayed.rgb()[10:, :, 0], clear.screen[10:] + 240)
    assert clear.displayed.rgb()[0, 0].tolist() == [1, 2, 3]
    assert shown(ROOM + '(Palette "fog") (Haze 15)', game).displayed.rgb()[12, 100].tolist() == [200] * 3


def test_a_splash_stays_until_the_scene_shows_something(game):
    write_pcx(game / "logo.pcx", 9, (40, 50, 60))
    assert colours(shown('(Splash "logo.pcx")', game).displayed.rgb()) == {40, 50, 60}
    after = shown('(Splash "logo.pcx")' + ROOM, game)
    assert np.array_equal(after.displayed.rgb(), EGA[after.screen])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('(Palette "short")', "768 bytes"),
        ('(Splash "short.pal")', "must end with 0C"),
        ('(Palette "../outside")', "no file named"),
    ],
)
def test_bad_lighting_files(game, call, words):
    (game / "short.pal").write_bytes(bytes(700))
    (game.parent / "outside.pal").write_bytes(bytes(768))
    with pytest.raises(Sci0Error, match=words):
        play(call, game)


def test_snapshots_and_tests_see_the_lighting(sci0, game):
    scene = game / "dusk.scene"
    scene.write_text(ROOM + '(TimeOfDay 50) (Snapshot "s")')
    sci0("play", scene, "--headless", "--snapshots", "out")
    assert np.array_equal(read_png("out/s.screen.png", "RGB")[10:], read_png("out/s.visual.png", "RGB")[10:] // 2)
    sci0("test", scene, "--update")
    scene.write_text(scene.read_text().replace("50", "60"))
    assert "differs on displayed" in sci0("test", scene).out
