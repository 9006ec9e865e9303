// `refresh`, with its progress. It goes on if the page is left, and shows again on coming back.

const MILLISECONDS_BETWEEN_LOOKS = 500;

function startRefresh(section) {
  const [start, stop, bar, step, messages] = [".start", ".stop", "progress", ".step", "pre"].map((selector) => section.querySelector(selector));
  if (!start) return;

  async function follow(wasRunning) {
    const { running, failed, begun, stale, lines } = await askFor("/api/refresh", {});
    if (wasRunning && !running) return stayAndGo(address, null, [failed ? "The refresh did not finish. Its messages say why." : "The refresh is done."]);
    [bar.hidden, stop.hidden, messages.hidden] = [!running, !running, !lines.length];
    start.hidden ||= running;
    Object.assign(bar, { max: Math.max(stale, begun, 1), value: Math.max(begun - 0.5, 0) });
    step.textContent = running ? (begun ? `Result ${begun} of at most ${Math.max(stale, begun)}` : "Starting…") : "";
    messages.textContent = lines.join("\n");
    messages.scrollTop = messages.scrollHeight;
    if (running) setTimeout(() => follow(true).catch(failing), MILLISECONDS_BETWEEN_LOOKS);
  }

  const failing = (error) => tell([error.message]);
  start.addEventListener("click", () => change("refresh", {}).then(() => follow(true)).catch(failing));
  stop.addEventListener("click", () => change("stop_refresh", {}).catch(failing));
  return follow(false).catch(failing);
}
