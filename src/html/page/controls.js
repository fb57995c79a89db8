// Turns input into changes of the view. Text from the run reaches the page only as text, never as markup.

const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((element) => [element.id, element]));
const view = { run: null, rule: null, start: 0, end: 1, search: "", hidden: new Set(), selected: null };
let lanes = [];
let boxes = [];

const rowHeight = () => laneHeight(page.lanes, lanes.length);

function paint() {
  boxes = drawLanes(page.lanes, view, lanes, page.scroller.scrollTop);
}

// A change of span changes which lanes there are, so `anchor` is kept at its place on the screen, or brought there.
function update(changes = {}, anchor = lanes[Math.floor(page.scroller.scrollTop / rowHeight())]) {
  const offset = lanes.indexOf(anchor) * rowHeight() - page.scroller.scrollTop;
  const wasVisible =
    lanes.includes(anchor) && offset > -rowHeight() && offset < page.lanes.clientHeight - 2 * rowHeight();
  lanes = lanesIn(Object.assign(view, changes));
  page.spacer.style.height = `${Math.max(0, axisHeight + lanes.length * rowHeight() - page.lanes.clientHeight)}px`;
  page.scroller.scrollTop = lanes.indexOf(anchor) * rowHeight() - (wasVisible ? offset : page.lanes.clientHeight / 3);
  const [from, to] = [view.start, view.end].map((time) => isoTime(view.run, time));
  page.status.textContent = `${lanes.length} of ${view.rule.lanes.length} keys, from ${from} to ${to}`;
  drawOverview(page.overview, view);
  paint();
}

function showSpan(start, end, anchor) {
  const margin = Math.max(end - start, 1e3) * 0.05;
  update({ start: start - margin, end: end + margin }, anchor);
}

// Over a long run, the attempts of short-lived keys would be mere dots. So the page opens on those that fit the screen.
function showFirstLanes() {
  const screenful = Math.ceil(page.lanes.clientHeight / leastLaneHeight);
  const ends = view.rule.lanes.slice(0, screenful).map((lane) => lane.attempts.at(-1)?.until ?? lane.end);
  showSpan(0, view.rule.lanes.length > screenful ? Math.max(...ends) : view.run.end);
}

function zoom(factor, centre = (view.start + view.end) / 2, anchor = view.selected?.lane) {
  const width = (view.end - view.start) * factor;
  if (factor < 1 ? width < 10 : width > 4 * view.run.end) return;
  update({ start: centre - (centre - view.start) * factor, end: centre + (view.end - centre) * factor }, anchor);
}

function select(item) {
  view.selected = item;
  page.explanation.textContent = explanationOf(view.run, item);
  paint();
}

function stepToMatch(direction) {
  const matches = view.rule.matches.filter(({ key }) => key.includes(view.search));
  const current = matches.indexOf(view.selected);
  const nearest =
    direction > 0
      ? matches.find(({ ended }) => ended >= view.start)
      : matches.findLast(({ ended }) => ended <= view.end);
  const match = current < 0 ? nearest : matches[current + direction];
  if (!match) return;
  const length = Math.max(match.ended, match.deadline ?? 0) - match.opened;
  select(match);
  showSpan(match.opened - length / 2, match.opened + length * 1.5, match.lane);
}

function outcomeSwitch(outcome, count) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  box.style.accentColor = colourOf(outcome);
  box.onchange = () => {
    view.hidden[box.checked ? "delete" : "add"](outcome);
    update();
  };
  const label = document.createElement("label");
  label.append(box, `${count} ${outcome}`);
  return label;
}

function showRule(rule) {
  const counts = new Map([["matched", 0]]);
  for (const { outcome } of rule.attempts) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  page.outcomes.replaceChildren(...[...counts].map(([outcome, count]) => outcomeSwitch(outcome, count)));
  page.pattern.textContent = rule.text;
  update({ rule, hidden: new Set(), selected: null });
}

// Calls onDrag as the pointer moves while pressed, and onClick if it is let go without having moved.
function followPointer(element, onDrag, onClick) {
  element.onpointerdown = (down) => {
    const before = { ...view };
    let dragged = false;
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (move) => {
      dragged ||= Math.abs(move.clientX - down.clientX) > 3;
      if (dragged) onDrag(down.offsetX, move.offsetX, before);
    };
    element.onlostpointercapture = () => (element.onpointermove = element.onpointerup = null);
    element.onpointerup = (up) => dragged || onClick(up.offsetX, up.offsetY);
  };
}

function listenToLanes() {
  const timeAt = (x, { start, end }) => start + ((x - gutter) / (page.lanes.clientWidth - gutter)) * (end - start);
  function pan(fromX, toX, before) {
    const shift = timeAt(fromX, before) - timeAt(toX, before);
    update({ start: before.start + shift, end: before.end + shift });
  }
  followPointer(page.lanes, pan, (x, y) => {
    const box =
      y > axisHeight &&
      boxes.findLast(({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom);
    if (box?.item) select(box.item);
    if (box?.lane) showSpan(box.lane.start, box.lane.end, box.lane);
  });
  page.lanes.addEventListener(
    "wheel",
    (wheel) => {
      if (!wheel.ctrlKey && !wheel.metaKey) return;
      wheel.preventDefault();
      const row = Math.floor((wheel.offsetY - axisHeight + page.scroller.scrollTop) / rowHeight());
      zoom(Math.exp(wheel.deltaY / 200), timeAt(wheel.offsetX, view), lanes[row]);
    },
    { passive: false },
  );
  page.scroller.onscroll = paint;
}

function listenToOverview() {
  const timeAt = (x) => (x / page.overview.clientWidth) * view.run.end;
  const choose = (a, b) => a !== b && update({ start: timeAt(Math.min(a, b)), end: timeAt(Math.max(a, b)) });
  followPointer(page.overview, choose, (x) => {
    const half = (view.end - view.start) / 2;
    update({ start: timeAt(x) - half, end: timeAt(x) + half });
  });
}

function listenToButtons() {
  const commands = {
    p: (page.previous.onclick = () => stepToMatch(-1)),
    n: (page.next.onclick = () => stepToMatch(1)),
    0: (page.whole.onclick = () => showSpan(0, view.run.end)),
    "+": () => zoom(0.5),
    "-": () => zoom(2),
  };
  onkeydown = ({ key, target, ctrlKey, metaKey }) => {
    if (target !== page.key && target !== page.rule && !ctrlKey && !metaKey) commands[key]?.();
  };
  page.rule.onchange = () => showRule(view.run.rules[page.rule.selectedIndex]);
  page.key.oninput = () => {
    view.search = page.key.value;
    const found = view.search && view.rule.lanes.find(({ key }) => key === view.search);
    found ? showSpan(found.start, found.end) : showSpan(0, view.run.end);
  };
}

async function start() {
  const run = (view.run = arrange(await unpack(page.run.textContent)));
  document.title = page.title.textContent = run.title;
  if (!run.rules.length) throw new Error("no rule was traced");
  page.rule.append(...run.rules.map(({ name }) => new Option(name)));
  showRule(run.rules[0]);
  showFirstLanes();
  listenToLanes();
  listenToOverview();
  listenToButtons();
  onresize = () => update();
}

const started = start().catch((problem) => (page.status.textContent = `There is nothing to show: ${problem.message}`));
