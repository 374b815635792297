// Small choices kept on the device. MicroPython cannot catch what a blocked storage throws.

export function recall(key) {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    // The choice holds for this visit only.
  }
}
