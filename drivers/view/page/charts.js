// The error curve and the motor map.

const MARGIN = { left: 42, right: 14, top: 8, bottom: 24 };
const LEAST_ERROR_PX = 0.1;

/** Clears a canvas, and gives it a pixel for each of the screen's. Drawing is in CSS pixels. */
export function fitCanvas(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = context.lineCap = "round";
  return { context, width, height };
}

/** Starts a path through the points. */
export function trace(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

/** About `count` round numbers from `low` to `high`. */
function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

class Plot {
  constructor(id) {
    this.canvas = document.getElementById(id);
    const { context, width, height } = fitCanvas(this.canvas);
    this.context = context;
    this.width = width - MARGIN.left - MARGIN.right;
    this.height = height - MARGIN.top - MARGIN.bottom;
  }

  /** One of the style sheet's colors, in the present scheme. */
  color(name) {
    this.canvas.style.color = `var(--${name})`;
    return getComputedStyle(this.canvas).color;
  }

  place([x, y]) {
    const share = (value, { low, high }) => (value - low) / (high - low);
    return [MARGIN.left + this.width * share(x, this.x), MARGIN.top + this.height * (1 - share(y, this.y))];
  }

  line(points, color, lineWidth) {
    trace(
      this.context,
      points.map((point) => this.place(point)),
    );
    Object.assign(this.context, { strokeStyle: this.color(color), lineWidth }).stroke();
  }

  dots(points, color) {
    this.context.fillStyle = this.color(color);
    for (const point of points) {
      this.context.beginPath();
      this.context.arc(...this.place(point), 1.8, 0, 2 * Math.PI);
      this.context.fill();
    }
  }

  label(value, point, textAlign, dx, dy) {
    const [x, y] = this.place(point);
    Object.assign(this.context, { textAlign, font: "11px system-ui, sans-serif", fillStyle: this.color("muted") });
    this.context.fillText(Number(value.toPrecision(6)), x + dx, y + dy);
  }

  /** Each axis is { low, high, ticks }. A logarithmic y holds exponents. */
  axes(x, y) {
    Object.assign(this, { x, y });
    for (const tick of x.ticks) {
      this.line(
        [
          [tick, y.low],
          [tick, y.high],
        ],
        "line",
        1,
      );
      this.label(tick, [tick, y.low], "center", 0, 15);
    }
    for (const tick of y.ticks) {
      this.line(
        [
          [x.low, tick],
          [x.high, tick],
        ],
        "line",
        1,
      );
      this.label(y.isLog ? 10 ** tick : tick, [x.low, tick], "right", -6, 4);
    }
  }
}

function drawErrors({ first, error, true_error }) {
  const points = (values) =>
    values.flatMap((px, index) => (px === false ? [] : [[first + index, Math.log10(Math.max(px, LEAST_ERROR_PX))]]));
  const series = { second: points(true_error), first: points(error) };
  const exponents = Object.values(series).flatMap((list) => list.map(([, y]) => y));
  const [low, high] = [Math.floor(Math.min(0, ...exponents)), Math.ceil(Math.max(2, ...exponents))];
  const last = first + Math.max(10, error.length - 1);
  const plot = new Plot("errors");
  plot.axes(
    { low: first, high: last, ticks: ticks(first, last, 6) },
    { low, high, ticks: ticks(low, high, high - low), isLog: true },
  );
  for (const [color, list] of Object.entries(series)) {
    plot.line(list, color, 1.3);
    plot.dots(list, color);
  }
  document.getElementById("true-key").hidden = series.second.length === 0;
}

/** Each node is [y in the image, pan, tilt]. A degree is as long across as up. */
function drawMotorMap(nodes) {
  const plot = new Plot("mesh");
  if (nodes.length === 0 || plot.width <= 0) return;
  const rows = [...Map.groupBy(nodes, ([y]) => y).values()].map((row) => row.map(([, ...pose]) => pose));
  const columns = rows[0].map((_, index) => rows.map((row) => row[index]));
  const extents = [plot.width, plot.height].map((length, axis) => {
    const degrees = rows.flat().map((pose) => pose[axis]);
    return { length, low: Math.min(...degrees), high: Math.max(...degrees) };
  });
  const degreesPerPx = Math.max(...extents.map(({ length, low, high }) => (1.1 * Math.max(1, high - low)) / length));
  plot.axes(
    ...extents.map((extent) => {
      const [low, high] = [-1, 1].map((side) => (extent.low + extent.high + side * extent.length * degreesPerPx) / 2);
      return { low, high, ticks: ticks(low, high, extent.length / 35) };
    }),
  );
  for (const line of [...rows, ...columns]) plot.line(line, "muted", 0.8);
  plot.line(columns[0], "first", 2.5);
  plot.line(rows[0], "second", 2.5);
}

let drawn;

function redraw() {
  if (!drawn) return;
  const learning = JSON.parse(drawn);
  drawErrors(learning);
  drawMotorMap(learning.motor);
}

export function showCharts({ learning }) {
  if (learning === drawn) return;
  drawn = learning;
  redraw();
}

new ResizeObserver(redraw).observe(document.getElementById("errors"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
