// A canvas that stays sharp at any size, and what the pointer does on it.

const FONT = getComputedStyle(document.body).fontFamily;
const DRAG_FROM_PIXELS = 4;
const painters = new WeakMap(); // each canvas's `draw`, which can also draw into an SVG
const KEY_DRAGS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

/**
 * `draw(context, width, height)` paints. The handlers take places in CSS pixels: `hover` returns the lines of a
 * tooltip, `drag` gets each movement, and `zoom` a factor when the wheel turns with Ctrl held, or on a pinch.
 */
function createStage(label, draw, { hover, click, drag, zoom }) {
  const canvas = html("canvas", { role: "img", "aria-label": label, tabindex: 0 });
  const place = (event) => [event.offsetX, event.offsetY];
  let [pressed, waiting] = [null, false];

  /** However often it is asked for, the canvas is painted once a frame. */
  function redraw() {
    if (!waiting) requestAnimationFrame(paint);
    waiting = true;
  }

  function paint() {
    waiting = false;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width) return;
    // Twice the screen's pixels at least, so that thin lines keep their colors and a printed page is sharp.
    const ratio = Math.max(devicePixelRatio, 2);
    Object.assign(canvas, { width: width * ratio, height: height * ratio });
    const context = canvas.getContext("2d");
    context.scale(ratio, ratio);
    draw(context, width, height);
  }

  canvas.addEventListener("pointerdown", (event) => {
    pressed = { at: place(event), dragging: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pressed) return tip(event, hover(...place(event)));
    const [dx, dy] = place(event).map((value, axis) => value - pressed.at[axis]);
    if (!pressed.dragging && Math.hypot(dx, dy) < DRAG_FROM_PIXELS) return;
    pressed = { at: place(event), dragging: true };
    tip(event);
    drag(dx, dy);
    redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed && !pressed.dragging) click(...place(event));
    pressed = null;
    redraw();
  });
  canvas.addEventListener("pointercancel", () => (pressed = null));
  canvas.addEventListener("pointerleave", (event) => tip(event));
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), ...place(event));
    redraw();
  });
  canvas.addEventListener("keydown", (event) => {
    if (!KEY_DRAGS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    drag(...KEY_DRAGS[event.key]);
    redraw();
  });
  new ResizeObserver(redraw).observe(canvas);
  painters.set(canvas, draw);
  return { element: html("div", { class: "stage" }, canvas), redraw };
}

/** The part of a row of `total` things that is in view. */
class Span {
  constructor(total, fewest) {
    Object.assign(this, { total, fewest: Math.min(fewest, total) });
    this.show(0, total);
  }

  show(from, size) {
    this.size = clamp(size, this.fewest, this.total);
    this.from = clamp(from + (size - this.size) / 2, 0, this.total - this.size);
  }

  /** `anchor` is the share of the way across that stays in place. */
  zoom(factor, anchor = 0.5) {
    const size = clamp(this.size / factor, this.fewest, this.total);
    this.show(this.from + (this.size - size) * anchor, size);
  }

  pan(share) {
    this.show(this.from - share * this.size, this.size);
  }

  share(place) {
    return (place - this.from) / this.size;
  }
}

function zoomButtons(stage, zoom, reset) {
  const button = (text, title, act) =>
    html("button", { title, "aria-label": title, onclick: () => (act(), stage.redraw()) }, text);
  return html(
    "div",
    { class: "end" },
    button("−", "Zoom out", () => zoom(1 / 1.6)),
    button("+", "Zoom in", () => zoom(1.6)),
    button("Reset", "Reset the view", reset),
  );
}

const measurer = html("canvas").getContext("2d");

function textWidth(text, size) {
  measurer.font = `${size}px ${FONT}`;
  return measurer.measureText(text).width;
}

/** A text that is wider than its `room` is squeezed, never cut. */
function write(context, text, x, y, { color = INK, size = 11, bold = false, align = "center", turn = 0, halo, room } = {}) {
  context.save();
  context.translate(x, y);
  context.rotate(turn * (Math.PI / 180));
  Object.assign(context, { font: `${bold ? 700 : 400} ${size}px ${FONT}`, textAlign: align, textBaseline: "middle" });
  if (halo) {
    Object.assign(context, { strokeStyle: halo, lineWidth: 3.5, lineJoin: "round" });
    context.strokeText(text, 0, 0, room);
  }
  context.fillStyle = color;
  context.fillText(text, 0, 0, room);
  context.restore();
}

function stroke(context, color, width, ...points) {
  Object.assign(context, { strokeStyle: color, lineWidth: width });
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  context.stroke();
}

/** Runs `paint` with everything outside a rectangle cut off. */
function within(context, [x, y, width, height], paint) {
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  paint();
  context.restore();
}
