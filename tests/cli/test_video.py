import socket
import wave
from fractions import Fraction

import av
import numpy as np
import pytest
from pytest import approx

from pendweb.api.video import open_video
from pendweb.records import Caution, Refusal
from pendweb.synthetic import Camera, Film, FrameTiming, Scene
from tests.films import H264, remuxed, write_film
from tests.video_faults import cut_off, edited, tagged


def small_film(timing=None, **camera):
    return Film(scene=Scene(70 + 5j, 90), camera=Camera((160, 120), noise=0, **camera), timing=timing or FrameTiming(2))


def read(path, *span_s):
    with open_video(path, *span_s) as video:
        return list(video), [caution.code for caution in video.cautions]


def times_s(frames):
    return np.array([frame.time_s for frame in frames])


def difference(frames, film):
    """In grey levels. Compression alone leaves about two."""
    return max(np.abs(a.pixels - b.pixels.astype(float)).mean() for a, b in zip(frames, film.frames(), strict=True))


def blank_video(path, times, size_px=(64, 48), codec="mpeg4", **options):
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=10)
        stream.width, stream.height = size_px
        for time_s in times:
            picture = av.VideoFrame.from_ndarray(np.zeros((size_px[1] * 3 // 2, size_px[0]), np.uint8), "yuv420p")
            picture.pts, picture.time_base = round(10 * time_s), Fraction(1, 10)
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


@pytest.fixture(scope="module")
def good_file(tmp_path_factory):
    return write_film(small_film(FrameTiming(4)), tmp_path_factory.mktemp("videos") / "good.mp4", codec=H264)


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".webm"])
def test_uneven_and_dropped_frames_keep_their_true_times(suffix, tmp_path):
    film = small_film(FrameTiming(2, unevenness=0.5, dropped_share=0.2))
    frames, cautions = read(write_film(film, tmp_path / f"film{suffix}"))
    assert times_s(frames) == approx(film.time_s, abs=6e-4 if suffix == ".webm" else 1e-5)
    assert cautions == []


@pytest.mark.parametrize("quarter_turns", [0, 1, 2, 3])
def test_a_video_stored_on_its_side_comes_upright(quarter_turns, tmp_path):
    film = small_film(FrameTiming(0.3))
    assert difference(read(write_film(film, tmp_path / "film.mp4", quarter_turns))[0], film) < 3


@pytest.mark.parametrize("pixel_aspect", [4 / 3, 8 / 9])
def test_pixels_come_square(pixel_aspect, tmp_path):
    film = small_film(FrameTiming(0.3), pixel_aspect=pixel_aspect)
    assert difference(read(write_film(film, tmp_path / "film.mp4"))[0], film) < 3


def test_a_large_video_comes_reduced_and_says_its_own_size(tmp_path):
    frame = read(blank_video(tmp_path / "hd.mp4", [0], (1920, 1080)))[0][0]
    assert (frame.pixels.shape, frame.size_px) == ((270, 480, 3), (1920, 1080))


@pytest.mark.parametrize(("colour_space", "colour_range"), [(5, 1), (1, 1), (1, 2)], ids=["601", "709", "709 full"])
def test_a_reduced_frame_has_the_colours_that_ffmpeg_gives(colour_space, colour_range, tmp_path):
    with av.open(str(tmp_path / "colour.mp4"), "w") as container:
        stream = container.add_stream("libx264", rate=10, width=640, height=480)
        stream.codec_context.colorspace, stream.codec_context.color_range = colour_space, colour_range
        planes = np.repeat(np.array([110, 90, 190], np.uint8), [480 * 640, 120 * 640, 120 * 640]).reshape(-1, 640)
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")), *stream.encode()])
    with av.open(str(tmp_path / "colour.mp4")) as container:
        expected = next(container.decode()).to_ndarray(format="rgb24")[0, 0]
    assert read(tmp_path / "colour.mp4")[0][0].pixels[0, 0].tolist() == approx(expected.tolist(), abs=2.5)


def test_frames_that_an_edit_list_hides_are_left_out(good_file, tmp_path):
    frames, cautions = read(remuxed(good_file, tmp_path / "trimmed.mp4", shift_s=-1.0))
    assert times_s(frames) == approx(np.arange(90) / 30, abs=1e-4)
    assert (frames[0].pixels == read(good_file)[0][30].pixels).all()
    assert cautions == []


def test_the_end_of_an_edit_holds(good_file, tmp_path):
    frames, cautions = read(edited(good_file, tmp_path / "trimmed.mp4", (0.5, 2.0)))
    assert times_s(frames) == approx(np.arange(45) / 30, abs=1e-4)
    assert cautions == []


@pytest.mark.parametrize(
    ("tag", "factors"),
    [("240.000000", [8]), (240.0, [8]), ("239.76", [8]), ("100", [3.33]), ("60", []), ("fast", []), ("inf", [])],
)
def test_a_slow_motion_tag_is_offered_and_leaves_the_times_alone(good_file, tag, factors, tmp_path):
    with open_video(tagged(good_file, tmp_path / "slow.mp4", tag)) as video:
        assert times_s(video) == approx(np.arange(120) / 30, abs=1e-4)
    assert video.cautions == tuple(Caution("video-slow-motion", {"factor": factor}) for factor in factors)


def test_dropped_frames_do_not_change_the_slow_motion_factor(tmp_path):
    source = write_film(small_film(FrameTiming(2, dropped_share=0.2)), tmp_path / "film.mp4")
    with open_video(tagged(source, tmp_path / "slow.mp4", 120.0)) as video:
        list(video)
    assert video.cautions == (Caution("video-slow-motion", {"factor": 4}),)


def test_time_counts_from_the_first_picture(good_file, tmp_path):
    frames, cautions = read(remuxed(good_file, tmp_path / "late.mkv", shift_s=100.0))
    assert times_s(frames) == approx(np.arange(120) / 30, abs=1e-3)
    assert cautions == []


def test_a_part_keeps_the_files_own_clock(good_file):
    assert times_s(read(good_file, 1.49, 2.51)[0]) == approx(np.arange(45, 76) / 30, abs=1e-4)


@pytest.mark.parametrize("span_s", [(5, None), (2, 1), (1.01, 1.02)])
def test_a_part_without_frames_is_refused(good_file, span_s):
    with pytest.raises(Refusal, match="video-part-empty"):
        read(good_file, *span_s)


def test_a_file_that_was_cut_short_gives_what_it_has_with_a_warning(good_file, tmp_path):
    frames, cautions = read(cut_off(good_file, tmp_path / "cut.mp4", 0.5))
    assert 10 < len(frames) < 90
    assert cautions == ["video-partly-damaged"]


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda good: b"", "video-empty"),
        (lambda good: b"Dear class, here is the video.", "video-damaged"),
        (lambda good: good[: len(good) // 2], "video-damaged"),
        (lambda good: good.replace(b"avc1", b"zzzz").replace(b"avcC", b"zzzC"), "video-codec-unknown"),
    ],
    ids=["empty", "text", "without its index", "unknown codec"],
)
def test_an_unreadable_file_is_refused_with_its_cause(good_file, spoil, code, tmp_path):
    (tmp_path / "bad.mp4").write_bytes(spoil(good_file.read_bytes()))
    with pytest.raises(Refusal, match=code):
        read(tmp_path / "bad.mp4")


@pytest.mark.parametrize("seed", range(25))
def test_scrambled_bytes_give_frames_in_order_or_a_refusal(good_file, seed, tmp_path):
    random, data = np.random.default_rng(seed), np.frombuffer(good_file.read_bytes(), np.uint8).copy()
    data[random.integers(len(data), size=30)] = random.integers(256, size=30)
    (tmp_path / "bad.mp4").write_bytes(data.tobytes())
    try:
        is_sound = (np.diff(times_s(read(tmp_path / "bad.mp4")[0])) > 0).all()
    except Refusal as refusal:
        is_sound = refusal.code.startswith("video-")
    assert is_sound


def test_a_missing_file_and_a_sound_recording_are_refused(tmp_path):
    with pytest.raises(Refusal, match="video-missing"):
        read(tmp_path / "sound.mp4")
    with wave.open(str(tmp_path / "sound.mp4"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    with pytest.raises(Refusal, match="video-without-pictures"):
        read(tmp_path / "sound.mp4")


def test_a_bare_stream_without_timestamps_is_refused(tmp_path):
    with pytest.raises(Refusal, match="video-without-times"):
        read(blank_video(tmp_path / "bare.h264", [0, 0.1, 0.2], codec="libx264"))


def test_a_video_of_over_two_hours_is_refused_on_opening_but_a_part_of_it_is_read(tmp_path):
    path = blank_video(tmp_path / "lecture.mp4", range(0, 7300, 50))
    with pytest.raises(Refusal, match="video-too-long"), open_video(path):
        pass
    assert times_s(read(path, 7100, 7200)[0]) == approx([7100, 7150, 7200])


def test_a_video_larger_than_8k_is_refused_on_opening(tmp_path):
    path = tmp_path / "huge.y4m"
    path.write_bytes(b"YUV4MPEG2 W10240 H4320 F30:1 Ip A1:1 C420jpeg\nFRAME\n")
    with pytest.raises(Refusal, match="video-too-large"), open_video(path):
        pass


def test_a_playlist_posing_as_a_video_fetches_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "film.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"
        )
        with pytest.raises(Refusal, match="video-damaged"):
            read(tmp_path / "film.m3u8")
        with pytest.raises(BlockingIOError):
            server.accept()
