// The phone's motion sensor. Its readings go to the engine in batches, without touching the page's Python.
const BATCH_MS = 100;
// Counted in batches, not on the clock, so that a busy page is not taken for a silent sensor.
const SILENT_BATCHES = 50;

/** Call within a tap. Resolves to "granted" or "denied". Most browsers do not ask. */
export const permission = () =>
  Promise.resolve(window.DeviceMotionEvent?.requestPermission?.() ?? "granted").catch(() => "denied");

/** Sends "SensorOn" and then "SensorRead" until `close()`. Calls `onSilence` if there is no gyroscope, or no longer. */
export function listen(emit, onSilence) {
  let [numbers, silence, isOn, isBusy] = [[], 0, false, false];
  function take({ timeStamp, rotationRate: rate, accelerationIncludingGravity: pull }) {
    if (rate?.alpha == null) return;
    numbers.push(timeStamp / 1000, rate.alpha, rate.beta, rate.gamma, pull?.x ?? NaN, pull?.y ?? NaN, pull?.z ?? NaN);
  }
  async function flush() {
    if (!numbers.length) return;
    if (!isOn) emit("SensorOn");
    [silence, isOn, isBusy] = [0, true, true];
    await emit("SensorRead", { data: new Float64Array(numbers.splice(0)).buffer });
    isBusy = false;
  }
  const timer = setInterval(() => isBusy || (++silence > SILENT_BATCHES && !numbers.length ? onSilence() : flush()), BATCH_MS);
  addEventListener("devicemotion", take);
  return {
    close(sendsTheRest) {
      clearInterval(timer);
      removeEventListener("devicemotion", take);
      if (sendsTheRest) flush();
    },
  };
}
