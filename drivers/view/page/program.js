// The page's two requests. Their addresses are relative, so they carry the token.

/** The first snapshot numbered above `after`; null if the program makes none for a while. */
export async function nextSnapshot(after) {
  const response = await fetch(`frame?after=${after}`);
  if (!response.ok) throw new Error(await response.text());
  if (response.status === 204) return null;
  const parts = await response.formData();
  const state = JSON.parse(parts.get("state"));
  const names = ["camera", ...state.maps.map((_, index) => `map${index + 1}`)];
  const [camera, ...maps] = await Promise.all(names.map((name) => createImageBitmap(parts.get(name))));
  return { number: Number(parts.get("number")), state, learning: parts.get("learning"), camera, maps };
}

let noticeTimer;

function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.toggleAttribute("hidden", true), 6000);
}

/** Sends a command, and shows the reason if it is refused. */
export async function send(command, values = {}) {
  try {
    const response = await fetch("command", { method: "POST", body: JSON.stringify({ command, ...values }) });
    if (!response.ok) notify(await response.text());
  } catch {
    notify("The command did not reach the program.");
  }
}

const SETTLE_MS = 150;

/** Ties an input to a setting, one request at a time. Returns a function that shows the program's value in it. */
export function bindSetting(input, name, read, write) {
  let isSending = false;
  input.addEventListener("input", async () => {
    if (isSending) return;
    isSending = true;
    for (let sent; sent !== read();) {
      sent = read();
      await send("set", { name, value: sent });
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS)); // Older snapshots are still on their way.
    }
    isSending = false;
  });
  return (value) => isSending || write(value);
}
