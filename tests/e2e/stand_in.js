// A phone's camera, with the habits that its platform is known to have. `standIn(phone)` puts it in the browser's place.
//
// Its scene keeps its own time: a frame is taken only when the page asks for one and the engine has finished the last.
// So a busy machine makes a test slower, and changes nothing else. A test may change `phone` while the camera is off.
function standIn(phone) {
  const READOUT_S = 0.02;
  const scene = document.createElement("canvas");
  const drawImage = CanvasRenderingContext2D.prototype.drawImage;
  const RealFrame = window.VideoFrame;
  const state = (window.phone = Object.assign(phone, { opened: [], tracks: [], locks: [], seconds: 0, frames: 0 }));
  let lens, preview;

  // The scene

  function clutter(pen, width, height) {
    let seed = 7;
    const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
    for (let thing = 0; thing < 60; thing++) {
      pen.fillStyle = `hsl(${360 * random()} 35% ${35 + 50 * random()}%)`;
      pen.fillRect(width * random() - 20, height * random() - 20, 10 + 50 * random(), 10 + 50 * random());
    }
  }

  /** The sensor is read row by row, and its rows are the picture's columns when the phone is upright. */
  function bobAt(seconds, { pivot, length, amplitude, period }, width, height) {
    const place = (time) => {
      const angle = amplitude * Math.cos((2 * Math.PI * time) / period);
      return [pivot[0] * width + length * Math.sin(angle), pivot[1] * height + length * Math.cos(angle)];
    };
    const [x, y] = place(seconds);
    const row = { 0: y / height, 90: 1 - x / width, 180: 1 - y / height, 270: x / width }[phone.turn];
    return place(seconds + READOUT_S * row);
  }

  /** Paints what a person sees on the screen. */
  function paint() {
    const [width, height] = phone.turn % 180 ? phone.sensor.toReversed() : phone.sensor;
    const pen = Object.assign(scene, { width, height }).getContext("2d", { willReadFrequently: true });
    pen.fillStyle = "silver";
    pen.fillRect(0, 0, width, height);
    if (phone.wall === "cluttered") clutter(pen, width, height);
    pen.fillStyle = "#700";
    for (const pendulum of phone.pendulums) {
      pen.beginPath();
      pen.arc(...bobAt(state.seconds, pendulum, width, height), 8, 0, 7);
      pen.fill();
    }
    if (!phone.throughElement && state.frames % 30 > 1) return; // Showing every frame would double the work.
    if (preview.width !== width || preview.height !== height) Object.assign(preview, { width, height });
    drawImage.call(preview.getContext("2d"), scene, 0, 0);
  }

  /** The scene as it lies on the sensor: turned back, and mirrored for a lens whose picture is shown mirrored. */
  function sensorFrame(stated) {
    const [width, height] = phone.sensor;
    const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    pen.translate(width / 2, height / 2);
    pen.rotate((-phone.turn * Math.PI) / 180);
    pen.scale(lens.mirrored ? -1 : 1, 1);
    pen.drawImage(scene, -scene.width / 2, -scene.height / 2);
    const rgba = pen.getImageData(0, 0, width, height).data;
    const nv12 = new Uint8ClampedArray(1.5 * width * height);
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        const grey = (nv12[at] = 0.299 * rgba[4 * at] + 0.587 * rgba[4 * at + 1] + 0.114 * rgba[4 * at + 2]);
        if (y % 2 === 0) nv12[(height + y / 2) * width + x] = 128 + (x % 2 ? (rgba[4 * at] - grey) / 1.402 : (rgba[4 * at + 2] - grey) / 1.772);
      }
    }
    const colorSpace = { matrix: "smpte170m", primaries: "bt709", transfer: "iec61966-2-1", fullRange: true };
    const timestamp = Math.round(1e6 * state.seconds);
    return new RealFrame(nv12, { format: "NV12", codedWidth: width, codedHeight: height, colorSpace, timestamp, ...stated });
  }

  // Its time

  let engineIsFree = null;
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (message, ...rest) {
    if (message?.isPicture) {
      state.sentPixels = message.bytes.length / 4;
      engineIsFree = new Promise((resolve) => {
        const listening = new AbortController();
        const finish = () => resolve(listening.abort());
        this.addEventListener("message", ({ data }) => data.spare && finish(), listening);
        this.close = () => finish(MessagePort.prototype.close.call(this));
      });
    }
    post.call(this, message, ...rest);
  };

  /** Resolves to whether a frame was taken, which it is not once the track has been stopped. */
  async function takeFrame(track) {
    await new Promise((resume) => setTimeout(resume));
    await (engineIsFree ?? new Promise((resume) => setTimeout(resume, 10)));
    engineIsFree = null;
    if (track.readyState === "ended" || phone.isSilent) return false;
    const gaps = phone.isDim && !state.torch ? [1 / 12] : phone.gaps;
    state.seconds += gaps[state.frames++ % gaps.length];
    paint();
    return true;
  }

  // The camera

  function asCamera(track, wishes) {
    const { label, deviceId } = lens;
    const [clone, stop] = [track.clone.bind(track), track.stop.bind(track)];
    state.tracks.push(track);
    return Object.assign(Object.defineProperty(track, "label", { value: label }), {
      clone: () => asCamera(clone(), wishes),
      stop: () => stop((state.torch = false)),
      getConstraints: () => wishes,
      getSettings: () => ({ deviceId, frameRate: Math.min(phone.statedRate, wishes.frameRate.max ?? Infinity) }),
      getCapabilities: () => (lens.torch ? { torch: true } : {}),
      async applyConstraints(asked) {
        if (asked.advanced) state.torch = asked.advanced[0].torch;
        else wishes = asked;
      },
    });
  }

  const devices = {
    enumerateDevices: async () =>
      localStorage.cameraAllowed
        ? phone.lenses.map(({ label, deviceId }) => ({ kind: "videoinput", label, deviceId }))
        : [{ kind: "videoinput", label: "", deviceId: "" }],
    async getUserMedia({ video: wishes }) {
      await new Promise((resume) => setTimeout(resume, 50));
      if (state.tracks.some((track) => track.readyState === "live")) throw new DOMException("", "NotReadableError");
      const asked = phone.lenses.find((each) => (wishes.deviceId ? each.deviceId === wishes.deviceId.exact : each.isDefault));
      if (!asked || asked.isBusy) throw new DOMException("", asked ? "NotReadableError" : "OverconstrainedError");
      localStorage.cameraAllowed = true;
      state.opened.push((lens = asked).label);
      const stream = (preview = document.createElement("canvas")).getContext("2d").canvas.captureStream();
      state.frames = 0;
      paint();
      asCamera(stream.getVideoTracks()[0], wishes);
      return stream;
    },
  };
  Object.defineProperty(Navigator.prototype, "mediaDevices", { value: devices, configurable: true });

  const onFrame = HTMLVideoElement.prototype.requestVideoFrameCallback;
  HTMLVideoElement.prototype.requestVideoFrameCallback = async function (take) {
    const track = this.srcObject?.getVideoTracks()[0];
    if (!track) return onFrame.call(this, take);
    if (!state.frames && !phone.throughElement) await sized(this);
    const shown = () => new Promise((resolve) => onFrame.call(this, resolve));
    if (!(await takeFrame(track))) return;
    if (phone.throughElement) await shown();
    const now = 1000 * state.seconds;
    take(now, { mediaTime: 0, presentedFrames: state.frames, ...(phone.hasCaptureTime && { captureTime: now }) });
  };

  async function sized(video) {
    while (video.srcObject && !video.videoWidth) await new Promise((resume) => setTimeout(resume, 20, paint()));
  }

  // A video element may show a frame late, or never. Unless a test is about that element, the scene is drawn in its place.
  if (!phone.throughElement) {
    CanvasRenderingContext2D.prototype.drawImage = function (source, ...box) {
      drawImage.call(this, source.srcObject ? scene : source, ...box);
    };
  }

  // The platforms

  delete window.MediaStreamTrackProcessor;
  if (phone.system === "android") {
    window.MediaStreamTrackProcessor = class {
      constructor({ track }) {
        const stated = () => ({ rotation: phone.turn, flip: lens.mirrored });
        async function pull(frames) {
          if (await takeFrame(track)) frames.enqueue(sensorFrame(stated()));
          else if (track.readyState === "ended") frames.close();
        }
        this.readable = new ReadableStream({ pull }, { highWaterMark: 0 });
      }
    };
  }
  if (phone.system === "ios") {
    delete RealFrame.prototype.rotation;
    delete RealFrame.prototype.flip;
    delete Document.prototype.featurePolicy;
    delete WebAssembly.Suspending;
    window.VideoFrame = new Proxy(RealFrame, { construct: (_, given) => (given[0].srcObject ? sensorFrame() : new RealFrame(...given)) });
  }
  const wakeLock = {
    async request() {
      if (phone.system === "ios" && !state.locks.length && window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
      const lock = { released: false, release: async () => (lock.released = true) };
      state.locks.push(lock);
      return lock;
    },
  };
  Object.defineProperty(Navigator.prototype, "wakeLock", { value: wakeLock });
}
