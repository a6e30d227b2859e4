// Rewords Streamlit's own parts as they appear, from the table in streamlit_words.yaml.
export default function ({ data }) {
  const words = (window.legajoWords ??= watch(data.table));
  words.language = data.language;
  words.reword();
}

function watch(table) {
  // What each node said at first, so that a change of language starts from that again.
  const originals = new WeakMap(), words = { language: "en", reword };
  const places = (kind) => Object.entries(table[kind]).map(([place, said]) => [place, Object.entries(said).map(compile)]);
  const texts = places("text"), labels = places("aria-label");
  const changes = { childList: true, characterData: true, attributeFilter: ["aria-label"], subtree: true };
  new MutationObserver(reword).observe(document.body, changes);
  return words;

  function reword() {
    for (const [place, sentences] of texts) {
      for (const part of document.querySelectorAll(place)) {
        const nodes = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
        while (nodes.nextNode()) replace(nodes.currentNode, sentences);
      }
    }
    for (const [place, sentences] of labels) {
      for (const part of document.querySelectorAll(`[aria-label]:is(${place})`)) {
        replace(part.getAttributeNode("aria-label"), sentences);
      }
    }
  }

  function replace(node, sentences) {
    const known = originals.get(node), original = known?.ours === node.nodeValue ? known.original : node.nodeValue;
    const sentence = sentences.find(({ pattern }) => pattern.test(original));
    if (!sentence) return;
    const [, opening, ...values] = original.match(sentence.pattern), template = sentence[words.language];
    const ours = template ? opening + template.replaceAll("{}", () => values.shift()) : original;
    originals.set(node, { original, ours });
    if (node.nodeValue !== ours) node.nodeValue = ours;
  }
}

// A sentence's pattern. It may follow "Error: ", which is kept, as it is the same in both languages.
function compile([said, [es, en]]) {
  const pattern = said.split("{}").map((part) => part.replace(/[^\w ]/g, "\\$&")).join("(.*)");
  return { pattern: new RegExp(`^((?:Error)?: |)${pattern}$`, "s"), es, en };
}
