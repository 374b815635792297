// A video file as upright pictures with their true times. Loaded only when a file is opened.
import { BlobSource, EncodedPacketSink, Input, MATROSKA, MP4, QTFF, VideoSampleSink, WEBM } from "mediabunny";
import { editedSpans } from "./edit-list.js";
import { within } from "./patience.js";

// A file without an index is read through to find its end.
const LONGEST_OPENING_S = 60;
// A seek may have to decode hundreds of large frames.
const LONGEST_FRAME_WAIT_S = 20;
// After this many key frames in a row that give nothing, the rest of the file is given up.
const MOST_SKIPS = 10;
// Far less than a frame, and more than the rounding of its time.
const INSTANT_S = 1e-5;
const FRAMES_FOR_RATE = 100;

/** Resolves to `{ width, height, duration, captureRate, frameInterval, pictures(seconds), pictureAt(seconds), close() }`,
 *  or rejects with a `code`. Times count from the first picture that a player shows. */
export async function openVideo(file) {
  const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, WEBM, MATROSKA] });
  let track, decoders;
  const close = () => {
    decoders?.close();
    input.dispose();
  };
  try {
    track = await within(LONGEST_OPENING_S, input.getPrimaryVideoTrack());
    if (!track) throw { code: "no-picture" };
    const { spans, ...facts } = await within(LONGEST_OPENING_S, describe(file, input, track));
    decoders = new Decoders(file, track, spans);
    // A browser may claim a codec and then fail on it, so the test is a real frame.
    (await decoders.pictureAt(0)).close();
    return { ...facts, pictures: (seconds) => decoders.pictures(seconds), pictureAt: (seconds) => decoders.pictureAt(seconds), close };
  } catch (error) {
    const lacksCodec = error?.code === "damaged" && !(await within(LONGEST_FRAME_WAIT_S, track.canDecode()).catch(() => false));
    const failure = lacksCodec ? { code: "codec", codec: track.codec ?? String(track.internalCodecId) } : error;
    close();
    throw failure;
  }
}

async function describe(file, input, track) {
  const hasEdits = [MP4, QTFF].includes(await input.getFormat());
  const [first, readable] = [await track.getFirstTimestamp(), await track.computeDuration()];
  // Matroska states one length for all its tracks, and the sound may outlast the pictures.
  const missing = (await track.getDurationFromMetadata()) - (hasEdits ? readable : await input.computeDuration());
  const end = readable + Math.max(0, missing);
  const edited = hasEdits ? await editedSpans(file, track).catch(() => []) : [];
  let duration = 0;
  const spans = (edited.length ? edited : [{ from: 0, to: end }]).map(({ from, to }) => {
    const span = { from: Math.max(from, first), to: Math.min(to, end), shownAt: duration };
    duration += Math.max(0, span.to - span.from);
    return span;
  });
  const times = await frameTimes(track, FRAMES_FOR_RATE);
  const intervals = times.slice(1).map((time, index) => time - times[index]).sort((a, b) => a - b);
  const tags = await input.getMetadataTags().catch(() => ({}));
  return {
    spans,
    width: track.displayWidth,
    height: track.displayHeight,
    duration,
    captureRate: tagNumber(tags.raw?.["com.android.capture.fps"]),
    frameInterval: intervals[intervals.length >> 1] ?? 0,
  };
}

/** Android writes a float, and a program that copies the tag writes text. */
function tagNumber(tag) {
  const number = tag?.byteLength === 4 ? new DataView(tag.buffer, tag.byteOffset).getFloat32(0) : Number(tag);
  return Number.isFinite(number) ? number : 0;
}

async function frameTimes(track, most = Infinity) {
  const times = [];
  for await (const { timestamp } of new EncodedPacketSink(track).packets(undefined, undefined, { metadataOnly: true })) {
    if (times.push(timestamp) >= most) break;
  }
  return times.sort((a, b) => a - b);
}

/** WebCodecs and a video element. Each takes over where the other fails; what neither can decode is skipped. */
class Decoders {
  constructor(file, track, spans) {
    this.spans = spans;
    this.packets = new EncodedPacketSink(track);
    this.element = new ElementDecoder(file, track, spans[0]);
    this.both = [(from, span) => decodedPictures(track, from, span), (from, span) => this.element.pictures(from, span)];
  }

  /** Those from this moment on. After the last it throws the code "damaged" if any were skipped. */
  async *pictures(seconds) {
    let isWhole = true;
    for (const span of this.spans) {
      let from = span.from + Math.max(0, seconds - span.shownAt);
      for (let failures = [], skips = 0, turn = 0; from < span.to && !this.isClosed; ) {
        const source = this.both[turn](from - INSTANT_S, span);
        try {
          for (let next; !(next = await within(LONGEST_FRAME_WAIT_S, source.next())).done; ) {
            [from, failures, skips] = [next.value.seconds + 2 * INSTANT_S, [], 0];
            yield { ...next.value, seconds: Math.max(0, next.value.seconds - span.from + span.shownAt) };
          }
          break;
        } catch (error) {
          turn = 1 - turn;
          if (failures.push(error?.code) < this.both.length) continue;
          if (failures.includes("stalled")) throw { code: "stalled" };
          if (++skips > MOST_SKIPS) throw { code: "damaged" };
          [from, failures, turn, isWhole] = [await within(LONGEST_FRAME_WAIT_S, this.keyFrameAfter(from)), [], 0, false];
        } finally {
          source.return(); // not awaited, since a stalled source never answers
        }
      }
    }
    if (!isWhole) throw { code: "damaged" };
  }

  async pictureAt(seconds) {
    for await (const picture of this.pictures(seconds)) return picture;
    throw { code: "unreadable" };
  }

  async keyFrameAfter(seconds) {
    const key = await this.packets.getKeyPacket(seconds + INSTANT_S, { metadataOnly: true });
    return (key && (await this.packets.getNextKeyPacket(key, { metadataOnly: true })))?.timestamp ?? Infinity;
  }

  close() {
    this.isClosed = true;
    this.element.close();
  }
}

async function* decodedPictures(track, from, span) {
  for await (const sample of new VideoSampleSink(track).samples(from + INSTANT_S, span.to - INSTANT_S)) {
    if (sample.timestamp < from) sample.close();
    else {
      yield {
        seconds: sample.timestamp,
        draw: (pen, width, height) => sample.draw(pen, 0, 0, width, height),
        frame: () => sample.toVideoFrame(),
        rotation: sample.flip ? undefined : sample.rotation, // A mirrored film is drawn.
        close: () => sample.close(),
      };
    }
  }
}

/** A video element seeks to each frame in turn. The times still come from the file. */
class ElementDecoder {
  constructor(file, track, firstSpan) {
    Object.assign(this, { file, track, firstSpan });
  }

  async *pictures(from, span) {
    if (span !== this.firstSpan) throw new Error("Browsers disagree on when the later edits are shown.");
    const times = (this.times ??= await frameTimes(this.track));
    if (!this.video || this.video.error) await this.start();
    const { video } = this;
    if (!video.videoWidth) throw new Error("The video element finds no picture in this file.");
    for (const [index, seconds] of times.entries()) {
      if (seconds < from || seconds >= span.to - INSTANT_S) continue;
      // The middle of a frame's span is safe from the rounding of either end.
      video.currentTime = (seconds + Math.min(times[index + 1] ?? seconds + 0.002, span.to)) / 2;
      await nextEvent(video, "seeked");
      yield { seconds, draw: (pen, width, height) => pen.drawImage(video, 0, 0, width, height), close() {} };
    }
  }

  /** iOS ignores `preload`: it fetches nothing until `load()`, and may decode nothing until a muted `play()`. */
  async start() {
    this.close();
    const video = (this.video = Object.assign(document.createElement("video"), { muted: true, playsInline: true }));
    video.preload = "auto";
    video.src = URL.createObjectURL(this.file);
    video.load();
    const playing = video.play().catch(() => {}); // refused in Low Power Mode, where the first seek must do
    await Promise.all([nextEvent(video, "loadedmetadata"), Promise.race([playing, nextEvent(video, "loadeddata")])]);
    video.pause();
  }

  close() {
    if (!this.video) return;
    URL.revokeObjectURL(this.video.src);
    this.video.removeAttribute("src");
    this.video.load();
    this.video = null;
  }
}

function nextEvent(video, name) {
  const listening = new AbortController();
  return new Promise((resolve, reject) => {
    if (video.error) reject(video.error);
    video.addEventListener(name, resolve, { signal: listening.signal });
    video.addEventListener("error", reject, { signal: listening.signal });
  }).finally(() => listening.abort());
}
