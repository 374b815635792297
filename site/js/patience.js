// A limit for any wait that a browser might never end.

/** The promise, unless it takes longer than this: then it rejects with the code "stalled".
 *  Only seconds with the page on show count, since a phone suspends the work of a hidden one. */
export function within(seconds, promise) {
  let timer;
  const limit = new Promise((_, reject) => {
    timer = setInterval(() => !document.hidden && --seconds <= 0 && reject({ code: "stalled" }), 1000);
  });
  return Promise.race([promise, limit]).finally(() => clearInterval(timer));
}
