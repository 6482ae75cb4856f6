// Builds elements. Text only ever becomes a text node, so a bot's name or log can't become markup.
const SVG = "http://www.w3.org/2000/svg";

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const el = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);

const ICONS = {
  play: "M5 2.5v11l9-5.5z",
  pause: "M4 2.5h3v11H4zM9 2.5h3v11H9z",
  first: "M2 3h2v10H2zM13 3v10L5 8z",
  last: "M12 3h2v10h-2zM3 3v10l8-5z",
  back: "M10.5 2L12 3.5 7.5 8l4.5 4.5-1.5 1.5-6-6z",
  forward: "M5.5 2L4 3.5 8.5 8 4 12.5 5.5 14l6-6z",
  link: "M7 4H4a4 4 0 0 0 0 8h3v-1.6H4a2.4 2.4 0 0 1 0-4.8h3zM9 4h3a4 4 0 0 1 0 8H9v-1.6h3a2.4 2.4 0 0 0 0-4.8H9zM5 7.2h6v1.6H5z",
  sweep: "M8 .5l2.2 5 5.3.5-4 3.6 1.2 5.4L8 12.2 3.3 15l1.2-5.4L.5 6l5.3-.5z",
  challenge: "M8 1l7.5 14H.5zM7.1 6v4.5h1.8V6zM7.1 11.7v1.8h1.8v-1.8z",
  fault: "M3.5 1L8 5.5 12.5 1 15 3.5 10.5 8l4.5 4.5-2.5 2.5L8 10.5 3.5 15 1 12.5 5.5 8 1 3.5z",
  mistake: "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1zM4 7h8v2H4z",
};

export function icon(name) {
  const shape = svg("path", { d: ICONS[name], "fill-rule": "evenodd" });
  return svg("svg", { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, shape);
}

export const unseen = (...text) => el("span", { class: "unseen" }, text);
export const panel = (name, title, ...content) => el("section", { class: `box ${name}` }, el("h2", {}, title), content);
