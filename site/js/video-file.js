// A video file as upright pictures with their true times. Loaded only when a file is opened.
import { BlobSource, EncodedPacketSink, Input, MATROSKA, MP4, QTFF, VideoSampleSink, WEBM } from "mediabunny";

/** Resolves to `{ width, height, duration, pictures(), pictureAt(seconds), close() }`; rejects with a `code`. */
export async function openVideo(file) {
  const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, WEBM, MATROSKA] });
  let track;
  try {
    track = await input.getPrimaryVideoTrack();
  } catch {
    input.dispose();
    throw { code: "unreadable" };
  }
  if (!track) throw { code: "no-picture" };
  // A browser may claim a codec and then fail on it, so the test is a real frame.
  const decoded = await decodedVideo(input, track).catch(() => null);
  if (decoded) return decoded;
  try {
    return await playedVideo(file, await frameTimes(track));
  } catch {
    const lacksCodec = !(await track.canDecode().catch(() => false));
    throw { code: lacksCodec ? "codec" : "unreadable", codec: track.codec ?? String(track.internalCodecId) };
  } finally {
    input.dispose();
  }
}

async function decodedVideo(input, track) {
  const sink = new VideoSampleSink(track);
  const start = Math.max(0, await track.getFirstTimestamp()); // An edit list hides frames before zero.
  const picture = (sample) => ({
    seconds: sample.timestamp,
    draw: (pen, width, height) => sample.draw(pen, 0, 0, width, height),
    frame: () => sample.toVideoFrame(),
    rotation: sample.rotation,
    close: () => sample.close(),
  });
  (await sink.getSample(start)).close();
  return {
    width: track.displayWidth,
    height: track.displayHeight,
    duration: await track.computeDuration(),
    async *pictures() {
      for await (const sample of sink.samples(start)) {
        if (sample.timestamp < 0) sample.close();
        else yield picture(sample);
      }
    },
    pictureAt: async (seconds) => picture(await sink.getSample(Math.max(seconds, start))),
    close: () => input.dispose(),
  };
}

async function frameTimes(track) {
  const times = [];
  const packets = new EncodedPacketSink(track).packets(undefined, undefined, { metadataOnly: true });
  for await (const { timestamp } of packets) if (timestamp >= 0) times.push(timestamp);
  return times.sort((a, b) => a - b);
}

/** Without WebCodecs, a video element seeks to each frame in turn. The times still come from the file. */
async function playedVideo(file, times) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto" });
  const once = (event) =>
    new Promise((resolve, reject) => {
      video.addEventListener(event, resolve, { once: true });
      video.onerror = reject;
    });
  const close = () => {
    URL.revokeObjectURL(video.src);
    video.removeAttribute("src");
    video.load();
  };
  video.src = URL.createObjectURL(file);
  await once("loadeddata").catch(() => {});
  if (!video.videoWidth || !times.length) {
    close();
    throw new Error("The video element cannot play this file.");
  }
  async function pictureNumber(index) {
    // The middle of a frame's span is safe from the rounding of either end.
    video.currentTime = (times[index] + (times[index + 1] ?? times[index] + 0.002)) / 2;
    await once("seeked");
    return { seconds: times[index], draw: (pen, width, height) => pen.drawImage(video, 0, 0, width, height), close() {} };
  }
  return {
    width: video.videoWidth,
    height: video.videoHeight,
    duration: times.at(-1),
    async *pictures() {
      for (const index of times.keys()) yield pictureNumber(index);
    },
    pictureAt: (seconds) => pictureNumber(Math.max(0, times.findLastIndex((time) => time <= seconds))),
    close,
  };
}
