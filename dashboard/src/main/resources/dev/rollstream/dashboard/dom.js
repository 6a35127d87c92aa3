// Nodes are only ever built from these two functions, so a name or a message cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Changes only what differs, so that focus, selection and scrolling outlast each refresh. An element with a `data-key`
 * stays the same element wherever it moves among its siblings.
 */
export function render(parent, ...children) {
  morph(parent, html("div", {}, children));
}

function morph(parent, model) {
  const present = byIdentity(parent);
  const wanted = byIdentity(model);
  for (const [identity, node] of present) if (!wanted.has(identity)) node.remove();
  let next = parent.firstChild;
  for (const [identity, node] of wanted) {
    const kept = present.get(identity);
    // An element that is moved loses the focus, so the others are moved around it.
    if (kept && (kept === next || kept.contains(document.activeElement))) next = kept.nextSibling;
    else parent.insertBefore(kept ?? node, next);
    if (kept) update(kept, node);
  }
}

function update(present, node) {
  if (present.isEqualNode(node)) return;
  if (node.nodeType === Node.TEXT_NODE) {
    present.data = node.data;
    return;
  }
  for (const name of present.getAttributeNames()) if (!node.hasAttribute(name)) present.removeAttribute(name);
  for (const { name, value } of node.attributes) present.setAttribute(name, value);
  morph(present, node);
}

function byIdentity(parent) {
  const alike = new Map();
  return new Map(
    [...parent.childNodes].map((node) => {
      const kind = `${node.nodeName} ${node.dataset?.key ?? ""}`;
      alike.set(kind, (alike.get(kind) ?? 0) + 1);
      return [`${alike.get(kind)} ${kind}`, node];
    }),
  );
}
