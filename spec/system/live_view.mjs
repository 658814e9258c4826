// node live_view.mjs URL DEVICE: uses the live view in Chromium, on a "laptop" or a "phone", and fails if it misbehaves.
// The program must show a clean simulated head with a true aim and a 50 degree view.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { connect, createServer } from "node:net";

const { chromium } = createRequire(`${process.env.TECTUM_BUILD}/browser/`)("playwright-core");
const [printed, isPhone] = [new URL(process.argv[2]), process.argv[3] === "phone"];

// Another port on the way, as with ssh -L.
const tunnel = createServer((near) => {
  const far = connect(printed.port, printed.hostname);
  for (const end of [near, far]) end.on("error", () => [near.destroy(), far.destroy()]);
  near.pipe(far).pipe(near);
});
await new Promise((resolve) => tunnel.listen(0, "127.0.0.1", resolve));
const origin = `http://localhost:${tunnel.address().port}`;
const url = origin + printed.pathname;

const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP lab.example 127.0.0.1"],
});
const page = await browser.newPage(
  isPhone
    ? { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, colorScheme: "dark" }
    : { viewport: { width: 1280, height: 720 }, colorScheme: "light" },
);
page.setDefaultTimeout(60_000);
const press = (selector, options) => (isPhone ? page.tap(selector, options) : page.click(selector, options));

/** Waits until the page shows the head within a degree of a pose. */
const turnsTo = (pose) =>
  page.waitForFunction(
    (goal) =>
      ["pan", "tilt"].every((id) => Math.abs(parseFloat(document.getElementById(id).textContent) - goal[id]) < 1),
    pose,
  );

/** A place on the camera's picture, by shares of its width and height. */
async function place(across, down) {
  await page.evaluate(() => scrollTo(0, 0));
  const area = await page.locator("#camera").boundingBox();
  return { x: area.x + across * area.width, y: area.y + down * area.height };
}

async function gesture(from, to = from) {
  if (!isPhone) {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 3 });
    return page.mouse.up();
  }
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

const commandTaken = (part) =>
  page.waitForResponse((response) => response.status() === 204 && response.request().postData()?.includes(part));

async function steer() {
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(url) || request.headers().referer) problems.push(request.url());
  });
  await page.goto(url);
  await page.waitForFunction(() => document.querySelectorAll("figure").length === 8);
  await turnsTo({ pan: 0, tilt: 0 });
  await press("#stop");
  await page.getByText("Head stopped").waitFor();

  // A click a quarter of the width off center turns the head by atan(tan(25 degrees) / 2).
  await gesture(await place(0.75, 0.5));
  await turnsTo({ pan: 13.1, tilt: 0 });
  await page.waitForFunction(() => document.getElementById("rows").textContent === "1");

  // What is in the middle becomes the target. The head is turned away, and comes back to it by itself.
  await gesture(await place(0.4, 0.37), await place(0.6, 0.63));
  await page.getByText(/^Match/).waitFor();
  await Promise.all([commandTaken('"value":1'), page.getByLabel("topdown").fill("1")]);
  await gesture(await place(0.25, 0.5));
  await turnsTo({ pan: 0, tilt: 0 });
  await press("#stop");
  await turnsTo({ pan: 13.1, tilt: 0 });
  await page.waitForFunction(() => Number(document.getElementById("rows").textContent) > 2);

  await Promise.all([commandTaken("weights.color"), page.getByLabel("weights.color").fill("2.5")]);
  await Promise.all([commandTaken("learn"), press("#freeze")]);
  const look = await page.evaluate(() => ({
    overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
    isDark: Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128,
    blank: [...document.querySelectorAll("canvas")].filter((canvas) => {
      const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return canvas.id && new Set(new Uint32Array(pixels.data.buffer)).size < 10;
    }).length,
  }));
  assert.deepEqual(look, { overflows: false, isDark: isPhone, blank: 0 });
  assert.deepEqual(problems, []);
}

async function beRefused() {
  assert.equal((await page.goto(`${origin}/`)).status(), 403);
  assert.equal((await page.goto(url.replace("localhost", "lab.example"))).status(), 403);
  const site = createServer((client) =>
    client
      .on("error", () => {})
      .once("data", () => client.end("HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>")),
  );
  await new Promise((resolve) => site.listen(0, "127.0.0.1", resolve));
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  const post = (target) =>
    fetch(target, { method: "POST", mode: "no-cors", body: '{"command":"stop"}' }).catch(() => {});
  await page.evaluate(post, `${url}command`); // The run's log must show no trace of it.
}

try {
  await steer();
  await beRefused();
} finally {
  await browser.close();
}
process.exit();
