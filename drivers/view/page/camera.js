// The camera's picture with its marks. A click looks there, and a dragged box becomes the target.
import { fitCanvas, trace } from "./charts.js";
import { GLOW, paint } from "./maps.js";
import { send } from "./program.js";

const [WHITE, EDGE, CYAN, GREEN] = ["#fff", "#080a1480", "#40ebff", "#80ff73"];
const DRAG_FROM_PX = 8;

const canvas = document.getElementById("camera");
const heat = document.getElementById("heat");
const glow = document.createElement("canvas");
let shown;
let drag; // While there is one the picture stands still, so that a box can be drawn on a moving head.

/** Strokes the path over a dark edge, which keeps it visible on any picture. */
function stroke(context, color, width) {
  for (const pen of [
    { strokeStyle: EDGE, lineWidth: width + 2 },
    { strokeStyle: color, lineWidth: width },
  ]) {
    Object.assign(context, pen).stroke();
  }
}

function ring(context, [x, y], radius, color, width) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  stroke(context, color, width);
}

function outline(context, box, zoom, color) {
  context.beginPath();
  context.rect(box.x * zoom, box.y * zoom, box.width * zoom, box.height * zoom);
  stroke(context, color, 2);
}

function drawScanpath(context, points) {
  for (const [index, point] of points.entries()) {
    context.globalAlpha = (index + 1) / points.length;
    trace(context, points.slice(Math.max(0, index - 1), index + 1));
    stroke(context, WHITE, 1.2);
    ring(context, point, 2.5, WHITE, 2);
  }
  context.globalAlpha = 1;
}

function drawFovea(context, x, y) {
  for (const [dx, dy] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ]) {
    trace(
      context,
      [6, 14].map((reach) => [x + reach * dx, y + reach * dy]),
    );
    stroke(context, WHITE, 2);
  }
}

function draggedBox({ from, to }) {
  const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
  return { x, y, width: Math.abs(to.x - from.x) + 1, height: Math.abs(to.y - from.y) + 1 };
}

function draw() {
  const { state, camera, maps } = shown;
  canvas.style.aspectRatio = `${state.size.width} / ${state.size.height}`;
  const { context, width, height } = fitCanvas(canvas);
  const zoom = width / state.size.width;
  const place = (point) => point.map((px) => (px + 0.5) * zoom);
  context.drawImage(camera, 0, 0, width, height);
  if (heat.checked && state.attends && !drag?.isBox) {
    paint(glow, maps[0], GLOW, state.size);
    context.drawImage(glow, 0, 0, width, height);
  }
  if (drag?.isBox) return outline(context, draggedBox(drag), zoom, GREEN);
  drawScanpath(context, state.scanpath.map(place));
  if (state.pose) drawFovea(context, width / 2, height / 2);
  if (state.winner) ring(context, place(state.winner.at), Math.max(14, width / 32), CYAN, 2.5);
  if (state.attends && state.target?.box) outline(context, state.target.box, zoom, GREEN);
}

export function showCamera(snapshot) {
  if (drag) return;
  shown = snapshot;
  draw();
}

/** The pixel of the camera's image that is under the pointer, or nearest to it. */
function pixelAt(event) {
  const area = canvas.getBoundingClientRect();
  const pixel = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
  return {
    x: pixel((event.clientX - area.x) / area.width, shown.state.size.width),
    y: pixel((event.clientY - area.y) / area.height, shown.state.size.height),
  };
}

canvas.addEventListener("pointerdown", (event) => {
  if (!shown || !event.isPrimary || event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  drag = { start: event, from: pixelAt(event), pinned: send("pin", { picture: shown.number }) };
});

canvas.addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  drag.to = pixelAt(event);
  drag.isBox ||= Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY) > DRAG_FROM_PX;
  draw();
});

canvas.addEventListener("pointerup", async (event) => {
  if (!drag || !event.isPrimary) return;
  const [done, picture] = [drag, shown.number];
  drag = undefined;
  await done.pinned;
  if (done.isBox) send("target", { picture, ...draggedBox(done) });
  else send("look", { picture, ...done.from });
});

canvas.addEventListener("pointercancel", () => {
  drag = undefined;
});
