// Paints a view. Only the lanes on the screen are drawn, and of marks that would cover each other only one.

const colours = {
  matched: "#0b8457",
  "timed out": "#d97706",
  forbidden: "#c8312b",
  pending: "#2f6fdb",
  error: "#8b2fc9",
};
const colourOf = (outcome) => colours[outcome] ?? "#9aa5b1";
const ink = "#323f4b";
const gutter = 120;
const axisHeight = 22;
const trackHeight = 9;
const leastLaneHeight = 26;

// A clean canvas, addressed in CSS pixels.
function penFor(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

function fill(pen, colour, x, y, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

function write(pen, colour, text, x, y, align = "left") {
  Object.assign(pen, { fillStyle: colour, textAlign: align }).fillText(text, x, y);
}

// A few lanes share the whole height, which gives their overlapping attempts room.
function laneHeight(canvas, count) {
  return Math.max(
    leastLaneHeight,
    Math.min(14 + mostTracks * trackHeight, Math.floor((canvas.clientHeight - axisHeight) / count)),
  );
}

function drawOverview(canvas, { run, rule, start, end }) {
  const pen = penFor(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const barWidth = 4;
  const toX = (time) => (time / run.end) * width;
  function histogram(times, colour, top) {
    const bins = new Uint32Array(Math.ceil(width / barWidth) + 1);
    for (const time of times) ++bins[Math.floor(toX(time) / barWidth)];
    const most = Math.max(1, ...bins);
    bins.forEach((count, bin) =>
      fill(pen, colour, bin * barWidth, top + height / 2, barWidth - 1, -Math.ceil((count / most) * (height / 2 - 2))),
    );
  }
  histogram(
    rule.attempts.map(({ opened }) => opened),
    "#b8c2cc",
    0,
  );
  histogram(
    rule.matches.map(({ ended }) => ended),
    colours.matched,
    height / 2,
  );
  fill(pen, "#2f6fdb44", toX(start), 0, Math.max(2, toX(end) - toX(start)), height);
}

const second = 1e9;
const tickSteps = [
  ...Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat(),
  ...[10, 30, 60, 300, 600, 1800, 3600, 10800, 21600].map((seconds) => seconds * second),
  ...[1, 7, 30, 365, 3650, 36500].map((days) => days * 86400 * second),
];

function drawAxis(pen, { run, start, end }, toX, width, height) {
  const step = tickSteps.find((each) => each >= ((end - start) * 130) / (width - gutter)) ?? tickSteps.at(-1);
  const decimals = Math.max(0, 9 - Math.floor(Math.log10(step)));
  const label = (iso) => (step >= 86400 * second ? iso.slice(0, 10) : iso.slice(11, decimals ? 20 + decimals : 19));
  const phase = step > second ? (run.origin % (step / second)) * second : 0;
  const first = Math.ceil((start + phase) / step) * step - phase;
  fill(pen, "#fff", 0, 0, width, axisHeight);
  write(pen, ink, isoTime(run, start).slice(0, 10) + " UTC", 8, axisHeight / 2);
  for (let tick = 0; tick <= (end - first) / step; ++tick) {
    const time = first + tick * step;
    fill(pen, "#00000018", Math.round(toX(time)), 0, 1, height);
    write(pen, "#616e7c", label(isoTime(run, time)), toX(time) + 4, axisHeight / 2);
  }
}

function drawAttempt(pen, attempt, left, right, deadline, y) {
  const colour = colourOf(attempt.outcome);
  if (deadline > right) {
    for (let x = right; x < Math.min(deadline, pen.canvas.clientWidth); x += 5) fill(pen, colour + "88", x, y, 2, 1);
    fill(pen, colour, deadline, y - 4, 1, 9);
  }
  fill(pen, colour, left, y - 1, Math.max(1, right - left), 3);
  if (attempt.outcome !== "pending")
    write(pen, colour, attempt.outcome === "matched" ? "◆" : "✕", right, y + 1, "center");
}

// Returns the boxes of what it drew, the topmost last.
function drawLane(pen, view, lane, toX, top, height) {
  const boxes = [];
  const taken = new Set();
  const isFree = (spot) => !taken.has(spot) && taken.add(spot);
  const tracks = Math.max(1, Math.floor((height - 14) / trackHeight));

  const inView = lane.attempts.filter(
    ({ opened, until, outcome }) => opened <= view.end && until >= view.start && !view.hidden.has(outcome),
  );
  const rank = (attempt) => (attempt === view.selected ? 2 : attempt.outcome === "matched" ? 1 : 0);
  for (const attempt of inView.sort((a, b) => rank(a) - rank(b))) {
    const [left, right] = [toX(attempt.opened), toX(attempt.until)];
    const y = top + 18 + (attempt.track % tracks) * trackHeight;
    if (!isFree(`${rank(attempt)} ${y} ${left >> 2} ${right >> 2}`)) continue;
    drawAttempt(pen, attempt, left, right, toX(attempt.deadline), y);
    boxes.push({ item: attempt, left: left - 5, right: right + 6, top: y - 5, bottom: y + 6 });
  }
  for (const event of lane.events) {
    const x = toX(event.time);
    if (event.time < view.start || event.time > view.end || !(isFree(x >> 1) || event === view.selected)) continue;
    write(pen, ink, event.reason ? "○" : "●", x, top + 8, "center");
    boxes.push({ item: event, left: x - 5, right: x + 5, top: top + 2, bottom: top + 13 });
  }
  return boxes;
}

function drawLanes(canvas, view, lanes, scrolled) {
  const pen = penFor(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const each = laneHeight(canvas, lanes.length);
  // Kept near the screen, since a far-off end would otherwise lose its precision at a high zoom.
  const toX = (time) =>
    Math.max(0, Math.min(width + 20, gutter + ((time - view.start) / (view.end - view.start)) * (width - gutter)));
  let boxes = [];
  for (let row = Math.floor(scrolled / each); row < lanes.length && row * each - scrolled < height; ++row) {
    const lane = lanes[row];
    const top = axisHeight + row * each - scrolled;
    const background = lane === view.selected?.lane ? "#e8f0fe" : row % 2 ? "#f9fafb" : "#fff";
    fill(pen, background, 0, top, width, each);
    boxes = boxes.concat(drawLane(pen, view, lane, toX, top, each));
    const selected = boxes.find(({ item }) => item === view.selected && item.lane === lane);
    if (selected)
      pen.strokeRect(selected.left, selected.top, selected.right - selected.left, selected.bottom - selected.top);
    fill(pen, background, 0, top, gutter - 6, each);
    write(pen, ink, lane.key.length > 16 ? lane.key.slice(0, 15) + "…" : lane.key || "(no key)", 8, top + 13);
    boxes.push({ lane, left: 0, right: gutter - 6, top, bottom: top + each });
  }
  drawAxis(pen, view, toX, width, height);
  return boxes;
}
