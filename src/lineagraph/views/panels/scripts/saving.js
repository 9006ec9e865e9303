// A figure as an SVG file: its canvases drawn again as shapes, with its drawings, tiles and legends where they stand.

const DRAWN = ".stage, svg, .grid";
const NOT_SAVED = ".controls, .status, .summary, .aside, input, select, label, .overview, [hidden]";
const SVG_STYLES = ["stroke-width", "stroke-dasharray", "stroke-linejoin", "paint-order", "opacity", "font-size", "font-weight", "font-style", "text-anchor"];

const colorProbe = html("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });
const plainColors = new Map();

/** The attributes of a `role`, fill or stroke, with a CSS color in the form that drawing programs read. */
function paintWith(role, color, opacity = 1) {
  if (color === "none") return { [role]: "none" };
  if (!plainColors.has(color)) {
    colorProbe.clearRect(0, 0, 1, 1);
    colorProbe.fillStyle = color;
    colorProbe.fillRect(0, 0, 1, 1);
    plainColors.set(color, colorProbe.getImageData(0, 0, 1, 1).data);
  }
  const [r, g, b, a] = plainColors.get(color);
  const share = (opacity * a) / 255;
  return { [role]: `rgb(${r},${g},${b})`, [`${role}-opacity`]: share < 1 && share.toFixed(2) };
}

/** As much of a canvas's context as the panels use. */
class SvgContext {
  static ids = 0;

  constructor(group) {
    this.memory = { stack: [], images: new Map() };
    Object.assign(this, { group, transform: "", globalAlpha: 1, lineWidth: 1, dashes: [], path: "", imageSmoothingEnabled: true });
  }

  save = () => this.memory.stack.push({ ...this });
  restore = () => Object.assign(this, this.memory.stack.pop());
  translate = (x, y) => (this.transform += ` translate(${x} ${y})`);
  rotate = (angle) => (this.transform += angle ? ` rotate(${(angle * 180) / Math.PI})` : "");
  setLineDash = (dashes) => (this.dashes = dashes);
  beginPath = () => (this.path = "");
  lineTo = (x, y) => (this.path += `${this.path ? "L" : "M"}${x.toFixed(2)} ${y.toFixed(2)}`);
  rect = (x, y, width, height) => (this.path += `M${x} ${y}h${width}v${height}h${-width}z`);
  arc = (x, y, r) => (this.path += `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`);
  add = (tag, attributes, ...children) => this.group.append(svg(tag, { ...attributes, transform: this.transform.trim() || null }, children));
  filled = () => paintWith("fill", this.fillStyle, this.globalAlpha);
  stroked = () => ({ fill: "none", ...paintWith("stroke", this.strokeStyle, this.globalAlpha), "stroke-width": this.lineWidth });
  fill = () => this.add("path", { d: this.path, ...this.filled() });
  stroke = () => this.add("path", { d: this.path, ...this.stroked(), "stroke-dasharray": this.dashes.join(" ") || null });
  fillRect = (x, y, width, height) => this.add("path", { d: `M${x} ${y}h${width}v${height}h${-width}z`, ...this.filled() });
  fillText = (text, x, y, room) => this.text(text, x, y, room, this.filled());
  strokeText = (text, x, y, room) => this.text(text, x, y, room, { ...this.stroked(), "stroke-linejoin": "round" });

  text(text, x, y, room, paint) {
    const [weight, size] = this.font.split(" ").map(parseFloat);
    const squeezed = textWidth(text, size) > room && { textLength: room, lengthAdjust: "spacingAndGlyphs" };
    const anchor = { left: "start", center: "middle", right: "end" }[this.textAlign];
    this.add("text", { x, y: y + 0.35 * size, "font-size": size, "font-weight": weight, "text-anchor": anchor, ...squeezed, ...paint }, text);
  }

  clip() {
    const id = `clip${SvgContext.ids++}`;
    this.add("clipPath", { id }, svg("path", { d: this.path }));
    this.group = this.group.appendChild(svg("g", { "clip-path": `url(#${id})` }));
  }

  drawImage(image, ...box) {
    const { images } = this.memory;
    if (!images.has(image)) {
      images.set(image, `image${SvgContext.ids++}`);
      const rendering = this.imageSmoothingEnabled ? {} : { imageRendering: "pixelated" };
      this.add("defs", {}, svg("image", { id: images.get(image), href: image.toDataURL(), width: image.width, height: image.height, style: rendering }));
    }
    const [x, y, width, height] = box.slice(-4);
    const viewBox = (box.length > 4 ? box.slice(0, 4) : [0, 0, image.width, image.height]).join(" ");
    const use = svg("use", { href: `#${images.get(image)}`, opacity: this.globalAlpha });
    this.add("svg", { x, y, width, height, viewBox, preserveAspectRatio: "none" }, use);
  }
}

/** A drawing with what the page's styles give it, and without its links. */
function copyDrawing(original) {
  const style = getComputedStyle(original);
  const copy = original.tagName === "a" ? svg("g") : original.cloneNode();
  for (const name of ["class", "tabindex", "role", "aria-label"]) copy.removeAttribute(name);
  const styles = Object.fromEntries(SVG_STYLES.map((name) => [name, style.getPropertyValue(name)]));
  fill(copy, { ...styles, ...paintWith("fill", style.fill), ...paintWith("stroke", style.stroke) }, []);
  return fill(copy, {}, [[...original.childNodes].map((child) => (child instanceof Element ? copyDrawing(child) : child.data))]);
}

function figureAsSvg(figure) {
  const shapes = [];
  const extent = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  let lowered = 0; // by what is scrolled out of sight above

  function place({ left, top, width, height }) {
    const y = top + lowered;
    Object.assign(extent, { left: Math.min(extent.left, left), top: Math.min(extent.top, y), right: Math.max(extent.right, left + width), bottom: Math.max(extent.bottom, y + height) });
    return { x: left, y, width, height };
  }

  function addWords(node) {
    const style = getComputedStyle(node.parentNode);
    const look = { "font-size": style.fontSize, "font-weight": style.fontWeight, "text-anchor": "middle", ...paintWith("fill", style.color) };
    const lines = [];
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const last = lines.at(-1);
      const isSameLine = last && (style.writingMode !== "horizontal-tb" || last.getBoundingClientRect().top === range.getBoundingClientRect().top);
      isSameLine ? last.setEnd(node, index + word.length) : lines.push(range);
    }
    for (const line of lines) {
      const { x, y, width, height } = place(line.getBoundingClientRect());
      const transform = `translate(${x + width / 2} ${y + height / 2})${style.writingMode === "horizontal-tb" ? "" : " rotate(-90)"}`;
      shapes.push(svg("text", { transform, y: 0.35 * parseFloat(style.fontSize), ...look }, String(line)));
    }
  }

  function addBackground(element, box) {
    const style = getComputedStyle(element);
    const rx = style.borderRadius === "50%" ? box.width / 2 : parseFloat(style.borderRadius);
    if (element.dataset.stops) {
      const [id, stops] = [`ramp${SvgContext.ids++}`, element.dataset.stops.split(",")];
      shapes.push(svg("linearGradient", { id }, stops.map((color, i) => svg("stop", { offset: i / (stops.length - 1), "stop-color": color }))));
      shapes.push(svg("rect", { ...place(box), fill: `url(#${id})` }));
    } else if (element.matches("i, .tile, .stage")) {
      const edge = element.matches(".dot") ? MARK : element.matches(".established") ? INK : element.matches("i, .unknown") ? NO_VALUE : "#fff";
      const dashes = element.matches(".unknown") && "2 2";
      shapes.push(svg("rect", { ...place(box), rx, ...paintWith("fill", style.backgroundColor), stroke: edge, "stroke-dasharray": dashes }));
    }
  }

  function walk(node) {
    if (node instanceof Text) return addWords(node);
    if (node.matches(NOT_SAVED) || (node.matches("table") && !node.closest(".grid"))) return;
    const box = node.getBoundingClientRect();
    if (node instanceof SVGElement) return shapes.push(fill(copyDrawing(node), place(box), []));
    if (painters.has(node)) {
      shapes.push(svg("svg", place(box)));
      return painters.get(node)(new SvgContext(shapes.at(-1)), node.clientWidth, node.clientHeight);
    }
    addBackground(node, box);
    lowered += node.scrollTop;
    node.childNodes.forEach(walk);
    lowered -= node.scrollTop;
    // What stands below a part that scrolls goes below all of it.
    if (node.matches(".tall") && node.nextSibling.getBoundingClientRect().top >= box.bottom) lowered += node.scrollHeight - node.clientHeight;
  }

  walk(figure);
  const [x, y, width, height] = [extent.left - 8, extent.top - 8, extent.right - extent.left + 16, extent.bottom - extent.top + 16];
  return svg("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height, "font-family": FONT }, svg("rect", { x, y, width, height, fill: "#fff" }), shapes);
}

function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveFigure(figure) {
  // XML has no way to hold control characters, which a name may.
  const text = new XMLSerializer().serializeToString(figureAsSvg(figure)).replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
  saveFile(new Blob([text], { type: "image/svg+xml" }), `${document.querySelector("h1").textContent} ${figure.closest("section").id}.svg`);
}
