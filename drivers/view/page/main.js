// Asks for one snapshot after another. A slow or hidden page asks less often, and so costs the program less.
import { showCamera } from "./camera.js";
import { showCharts } from "./charts.js";
import { showMaps } from "./maps.js";
import { bindSetting, nextSnapshot, send } from "./program.js";

const RETRY_MS = 1500;

const element = (id) => document.getElementById(id);
const [stop, freeze, forget] = ["stop", "freeze", "forget"].map(element);
const showLearn = bindSetting(
  freeze,
  "learn",
  () => !freeze.checked,
  (learn) => {
    freeze.checked = !learn;
  },
);
let arrivals = [];

// The second click of a double one must not undo the stop.
stop.addEventListener("click", (event) => send(stop.className === "resume" && event.detail < 2 ? "resume" : "stop"));
forget.addEventListener("click", () => send("forget"));
addEventListener("keydown", (event) => event.key === "Escape" && !stop.disabled && send("stop"));

function write(texts) {
  for (const [id, text] of Object.entries(texts)) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
}

function showStatus(text, tone = "") {
  write({ status: text });
  element("status").className = tone;
}

function showNumbers({ fps, idle, dropped, done, pose }) {
  const now = performance.now();
  arrivals = [...arrivals.filter((time) => now - time < 1000), now];
  const degrees = (value) => (pose ? `${value.toFixed(1)}°` : "–");
  write({
    "loop-rate": fps && !idle ? `${fps.toFixed(1)} Hz` : "–",
    "page-rate": idle ? "–" : `${arrivals.length} Hz`,
    dropped: `${dropped} (${((100 * dropped) / (dropped + done.frames)).toFixed(1)}%)`,
    "rows-name": pose ? "Saccades" : "Shifts",
    rows: `${done.saccades}`,
    pan: degrees(pose?.pan),
    tilt: degrees(pose?.tilt),
  });
}

function showControls({ stopped, idle, prism, pose, target, learn }) {
  const [text, tone] = stopped ? ["Head stopped", "stopped"] : idle ? ["Not running"] : ["Running", "running"];
  showStatus(prism ? `${text} · prism ${prism}` : text, tone);
  document.body.className = pose ? "" : "headless";
  stop.disabled = !pose;
  stop.className = stopped ? "resume" : "";
  forget.hidden = !target;
  showLearn(learn);
  write({
    stop: stopped ? "Resume" : "Stop the head",
    hint: `${pose ? "Click to look. " : ""}Drag a box around a target.`,
    match: target?.match ? `Match ${target.match.toFixed(2)}` : target ? "No match" : "",
  });
}

for (let after = 0; ;) {
  await new Promise(requestAnimationFrame);
  let snapshot;
  try {
    snapshot = await nextSnapshot(after);
  } catch {
    showStatus("Ended, or out of reach");
    document.body.classList.add("ended");
    stop.disabled = true;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    continue;
  }
  if (!snapshot) {
    showStatus("Waiting for a frame");
    continue;
  }
  after = snapshot.number;
  showControls(snapshot.state);
  showNumbers(snapshot.state);
  showMaps(snapshot);
  showCamera(snapshot);
  showCharts(snapshot);
}
