// The maps of attention, each with the slider that weighs it.
import { bindSetting } from "./program.js";

const WIDTH = 160;
const MAX_WEIGHT = 4;
const TITLES = { topdown: "Top-down" };

/** 256 colors that run evenly through `stops`, each [red, green, blue, alpha]. */
function palette(stops) {
  const bytes = Uint8ClampedArray.from({ length: 1024 }, (_, index) => {
    const place = ((index >> 2) / 255) * (stops.length - 1);
    const low = Math.min(Math.floor(place), stops.length - 2);
    const [from, to] = [stops[low][index % 4] ?? 255, stops[low + 1][index % 4] ?? 255];
    return from + (to - from) * (place - low);
  });
  return new Uint32Array(bytes.buffer);
}

const HEAT = palette([
  [8, 9, 13],
  [80, 18, 110],
  [185, 55, 85],
  [248, 140, 20],
  [252, 250, 170],
]);
const COLD = palette([
  [8, 9, 13],
  [20, 70, 130],
  [60, 160, 220],
  [215, 245, 255],
]);
export const GLOW = palette([
  [190, 25, 165, 0],
  [190, 25, 165, 0],
  [255, 50, 65, 70],
  [255, 140, 15, 115],
  [255, 240, 110, 140],
]);

/** Draws a gray picture smoothly in a palette's colors, in the shape of `size`. */
export function paint(canvas, picture, colors, size) {
  canvas.width = WIDTH;
  canvas.height = Math.ceil((WIDTH * size.height) / size.width);
  if (!picture) return;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  const pixels = context.getImageData(0, 0, canvas.width, canvas.height);
  const words = new Uint32Array(pixels.data.buffer);
  for (let i = 0; i < words.length; i++) words[i] = colors[pixels.data[4 * i]];
  context.putImageData(pixels, 0, 0);
}

/** Returns a function that shows the setting's value. */
function addSlider(tile, setting, max) {
  const [row, input, output] = tile.querySelectorAll(".slider, input, output");
  const showNumber = () => output.replaceChildren(input.valueAsNumber.toFixed(2));
  row.hidden = false;
  row.title = input.ariaLabel = input.name = setting;
  input.addEventListener("input", showNumber);
  return bindSetting(
    input,
    setting,
    () => input.valueAsNumber,
    (value) => {
      input.max = Math.max(max, value, input.max);
      input.value = value;
      output.textContent = value.toFixed(2);
    },
  );
}

const tiles = new Map();

function newTile({ name, weight }) {
  const element = document.getElementById("tile").content.firstElementChild.cloneNode(true);
  const [canvas, title, peak] = element.querySelectorAll("canvas, span");
  title.textContent = TITLES[name] ?? name[0].toUpperCase() + name.slice(1);
  const tile = { element, canvas, peak };
  if (name === "topdown") tile.showSetting = addSlider(element, name, 1);
  else if (weight !== undefined) tile.showSetting = addSlider(element, `weights.${name}`, MAX_WEIGHT);
  document.getElementById("maps").append(element);
  return tile;
}

/** A tile stays when its map is absent from a frame, as motion is after a saccade, so that no slider jumps. */
export function showMaps({ state, maps }) {
  for (const map of state.maps) {
    if (!tiles.has(map.name)) tiles.set(map.name, newTile(map));
  }
  for (const [name, tile] of tiles) {
    const index = state.maps.findIndex((map) => map.name === name);
    const map = state.maps[index];
    paint(tile.canvas, maps[index], name === "inhibition" ? COLD : HEAT, state.size);
    tile.peak.textContent = map?.peak ? map.peak.toFixed(2) : "";
    if (map) tile.showSetting?.(map.weight ?? state.topdown);
  }
}
