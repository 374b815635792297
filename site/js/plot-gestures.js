// Zooming, panning and choosing a span, by mouse, touch and keyboard. Positions are shares of the plot's area.

const LEAST_DRAG_PX = 8;
const KEYS = {
  "+": (plot) => plot.zoom(0.5),
  "=": (plot) => plot.zoom(0.5),
  "-": (plot) => plot.zoom(2),
  0: (plot) => plot.reset(),
  ArrowLeft: (plot) => plot.pan(0.2, 0),
  ArrowRight: (plot) => plot.pan(-0.2, 0),
  Enter: (plot) => plot.choose(0, 1),
};

export function followGestures(frame, plot) {
  const pointers = new Map();
  let dragStart = null;
  const place = ({ clientX, clientY }) => {
    const { left, bottom, width, height } = plot.area();
    return { x: (clientX - left) / width, y: (bottom - clientY) / height, clientX, clientY };
  };

  frame.addEventListener("pointerdown", (event) => {
    frame.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    dragStart = pointers.size === 1 && plot.dragChooses() ? place(event) : null;
    plot.preview(null);
  });

  frame.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), place(event)];
    plot.point(now);
    if (!before) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    if (other) {
      const distance = (from) => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) || 1;
      plot.zoom(distance(before) / distance(now), other);
    } else if (dragStart) plot.preview([dragStart.x, now.x]);
    else plot.pan(now.x - before.x, now.y - before.y);
  });

  for (const ending of ["pointerup", "pointercancel"]) {
    frame.addEventListener(ending, (event) => {
      const dragged = dragStart && Math.abs(event.clientX - dragStart.clientX) > LEAST_DRAG_PX;
      if (dragged && ending === "pointerup") plot.choose(dragStart.x, place(event).x);
      pointers.delete(event.pointerId);
      dragStart = null;
      plot.preview(null);
    });
  }

  frame.addEventListener("pointerleave", () => plot.point(null));
  frame.addEventListener("dblclick", () => plot.reset());

  // The wheel belongs to the page until the plot is clicked. A pinch on a touchpad arrives as Ctrl and the wheel.
  const turnWheel = (event) => {
    if (!event.ctrlKey && document.activeElement !== frame) return;
    event.preventDefault();
    plot.zoom(Math.exp(Math.max(-50, Math.min(50, event.deltaY)) / 200), place(event));
  };
  frame.addEventListener("wheel", turnWheel, { passive: false });

  frame.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    KEYS[event.key](plot);
  });
}
