// The icons, as stroked paths in a 24 by 24 box. They include every case of `FormIcon`.

const speaker = "M4 9.5h3l5-4v13l-5-4H4z";
const loop = "M4 11V9a3 3 0 0 1 3-3h13m-3-3 3 3-3 3m3 4v2a3 3 0 0 1-3 3H4m3 3-3-3 3-3";
const circle = "M12 3a9 9 0 1 0 .01 0z";
const wifiWeak = "M12 19h.01M8.5 15.5a5 5 0 0 1 7 0";
const wifiMedium = `${wifiWeak}M5.5 12.3a9.5 9.5 0 0 1 13 0`;
const clockwise = "M20 12a8 8 0 1 1-2.5-5.8M18 2.5v4h-4";
const anticlockwise = "M4 12a8 8 0 1 0 2.5-5.8M6 2.5v4h4";

/** @type {Record<string, string>} */
const paths = {
  add: "M12 5v14M5 12h14",
  airplay: "M6 17H3V5h18v12h-3M12 15l5 6H7z",
  alarm: "M12 6a7 7 0 1 0 .01 0M12 10v3l2 2M3 6l3-3m15 3-3-3",
  back: "M15 5l-7 7 7 7",
  bluetooth: "M7 8l10 8-5 5V3l5 5-10 8",
  bookmark: "M7 4h10v16l-5-4-5 4z",
  calendar: "M4 6h16v14H4zm0 5h16M8 3v4m8-4v4",
  calibrate: "M12 6a6 6 0 1 0 .01 0M12 2v7m0 6v7M2 12h7m6 0h7",
  card: "M3 6h18v12H3zm10 4a3 3 0 0 1 0 4m3-5.5a6 6 0 0 1 0 7",
  check: "M5 13l4 4L19 7",
  chevron: "M9 5l7 7-7 7",
  child: `${circle}M9 10h.01M15 10h.01M8.5 14a4 4 0 0 0 7 0`,
  close: "M6 6l12 12M18 6 6 18",
  collapse: "M5 9l7 7 7-7",
  display: "M3 5h18v12H3zm6 16h6",
  drive: "M7 9h10v12H7zm2 0V3h6v6",
  edit: "M4 20l1-4L16 5l3 3L8 19z",
  equaliser: "M6 4v16M12 4v16M18 4v16M4 15h4m2-7h4m2 5h4",
  folder: "M3 6h6l2 3h10v10H3z",
  forward: clockwise,
  globe: `${circle}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  grip: "M5 9h14M5 15h14",
  headphones: "M4 14v-2a8 8 0 0 1 16 0v8h-4v-6h4M4 14h4v6H4z",
  health: "M3 12h4l3-7 4 14 3-7h4",
  heart: "M12 20C-1 11 7 0 12 8c5-8 13 3 0 12z",
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  info: `${circle}M12 11v5m0-8h.01`,
  library: "M4 4h6v6H4zm10 0h6v6h-6zM4 14h6v6H4zm10 0h6v6h-6z",
  lock: "M5 11h14v9H5zm3 0V8a4 4 0 0 1 8 0v3",
  lyrics: "M4 5h16v12h-9l-4 4v-4H4zm4 4h8m-8 4h5",
  minus: "M5 12h14",
  moon: "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
  more: "M5 12h.5m6.25 0h.5m6.25 0h.5",
  museum: "M3 9l9-5 9 5zm3 3v5m6-5v5m6-5v5M3 20h18",
  music: "M9 18V6l11-2v12M9 18a3 3 0 1 1 0-.1zm11-2a3 3 0 1 1 0-.1z",
  muted: `${speaker}M16 9.5l5 5m0-5-5 5`,
  next: "M18 5v14M5 5v14l10-7z",
  pause: "M7 5h3v14H7zm7 0h3v14h-3z",
  person: "M12 4a4 4 0 1 0 .01 0M4 21a8 6 0 0 1 16 0",
  phone: "M7 3h10v18H7zm4 15h2",
  play: "M8 5v14l11-7z",
  playing: "M6 19v-7m6 7V5m6 14V9",
  playlist: "M4 6h12M4 11h12M4 16h6m10 2V9m0 9a2.5 2.5 0 1 1 0-.1",
  power: "M12 3v9M7 6.5a8 8 0 1 0 10 0",
  previous: "M6 5v14M19 5v14L9 12z",
  queue: "M4 6h16M4 12h16M4 18h10",
  radio: "M3 9h18v11H3zm3 0 11-5M8.5 12a2.5 2.5 0 1 0 .01 0M15 13h3m-3 3h3",
  refresh: clockwise,
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  repeat: loop,
  repeatOne: `${loop}M11 11l1-1v4`,
  restore: anticlockwise,
  rewind: anticlockwise,
  rotate: clockwise,
  search: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5 21 21",
  server: "M4 4h16v7H4zm0 9h16v7H4zm4-5.5h.01M8 16.5h.01",
  settings: "M4 8h8m4 0h4M4 16h3m4 0h9M14 6a2 2 0 1 0 .01 0M9 14a2 2 0 1 0 .01 0",
  shuffle: "M3 7h3c5 0 6 10 11 10h4m-3-3 3 3-3 3M3 17h3c5 0 6-10 11-10h4m-3-3 3 3-3 3",
  sort: "M8 4v16m-4-4 4 4 4-4m4 4V4m-4 4 4-4 4 4",
  sound: `${speaker}M16 9a4 4 0 0 1 0 6m3-9a8 8 0 0 1 0 12`,
  update: "M12 4v11m-4-4 4 4 4-4M5 20h14",
  upload: "M12 16V5M8 9l4-4 4 4M5 20h14",
  warning: "M12 4l9 16H3zm0 6v4m0 3h.01",
  wifi: `${wifiMedium}M2.5 9a14 14 0 0 1 19 0`,
  wifiMedium,
  wifiWeak,
};

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function makeSVG(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} name */
export function makeIcon(name) {
  const attributes = { viewBox: "0 0 24 24", "aria-hidden": "true", class: `icon icon-${name}` };
  return makeSVG("svg", attributes, makeSVG("path", { d: paths[name] || paths.music }));
}
