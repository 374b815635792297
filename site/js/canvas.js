// What plots and drawings share: the theme's colours, and knowing when to repaint.

const darkTheme = matchMedia("(prefers-color-scheme: dark)");
const colours = new Map();
const repaints = new WeakMap();

export function colour(role) {
  if (!colours.has(role)) colours.set(role, getComputedStyle(document.body).getPropertyValue(`--${role}`).trim());
  return colours.get(role);
}

const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => repaints.get(target)()));

/** Repaint the element whenever its size or the theme changes. */
export function keepPainted(element, repaint) {
  element.classList.add("painted");
  repaints.set(element, repaint);
  resizes.observe(element);
}

darkTheme.addEventListener("change", () => {
  colours.clear();
  for (const element of document.querySelectorAll(".painted")) repaints.get(element)?.();
});

export function saveFile(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
