// The run, arranged in lanes. Times are nanoseconds since run.origin, which is in Unix seconds.

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// Gives the run its span, and each rule its lanes and matches.
function arrange(run) {
  run.end = 1;
  for (const { events, attempts } of run.rules) {
    run.end = attempts.reduce(
      (end, { ended }) => Math.max(end, ended ?? 0),
      Math.max(run.end, events.at(-1)?.time ?? 0),
    );
  }
  for (const rule of run.rules) {
    for (const { event, reason } of rule.unopened) rule.events[event].reason = reason;
    rule.lanes = lanesOf(rule, run.end);
    rule.matches = rule.attempts.filter(({ outcome }) => outcome === "matched").sort((a, b) => a.ended - b.ended);
  }
  return run;
}

// Attempts that overlap go on different tracks of their lane, while there are any left.
const mostTracks = 16;

// In order of their first events.
function lanesOf(rule, runEnd) {
  const lanes = new Map();
  function place(item, start, end) {
    if (!lanes.has(item.key))
      lanes.set(item.key, { key: item.key, start, end, events: [], attempts: [], trackEnds: [] });
    const lane = (item.lane = lanes.get(item.key));
    lane.end = Math.max(lane.end, end);
    return lane;
  }
  for (const event of rule.events) place(event, event.time, event.time).events.push(event);
  for (const attempt of rule.attempts) {
    attempt.until = attempt.ended ?? runEnd;
    const { attempts, trackEnds } = place(attempt, attempt.opened, attempt.until);
    const free = trackEnds.findIndex((end) => end < attempt.opened);
    attempt.track = free >= 0 ? free : trackEnds.length < mostTracks ? trackEnds.length : attempts.length % mostTracks;
    trackEnds[attempt.track] = Math.max(attempt.until, attempt.deadline ?? 0);
    attempts.push(attempt);
  }
  return [...lanes.values()];
}

// The lanes that have something in the view's span and pass its filters. A whole key finds only itself.
function lanesIn({ rule, start, end, search, hidden }) {
  const exact = search && rule.lanes.find(({ key }) => key === search);
  const isShown = ({ outcome }) => !hidden.has(outcome);
  return (exact ? [exact] : rule.lanes).filter(
    (lane) =>
      lane.start <= end &&
      lane.end >= start &&
      lane.key.includes(search) &&
      (!hidden.size || lane.attempts.some(isShown)),
  );
}

// ISO 8601 in UTC, to the nanosecond.
function isoTime(run, time) {
  const seconds = Math.floor(Math.round(time) / 1e9);
  const fraction = String(Math.round(time) - seconds * 1e9).padStart(9, "0");
  return `${new Date((run.origin + seconds) * 1e3).toISOString().slice(0, 19)}.${fraction}Z`;
}

function explanationOf(run, item) {
  if (item.outcome) return item.text;
  const miss = item.reason ? `\n  opened nothing: ${item.reason}` : "";
  return `${item.type} at ${isoTime(run, item.time)}\n  ${item.text}${miss}`;
}
