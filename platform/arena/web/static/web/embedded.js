// Holds an embedded page to the theme in its address, by settling the style sheets' rules for dark.
const { theme } = document.documentElement.dataset;
for (const rule of theme ? [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]) : []) {
  if (rule.media?.mediaText === "(prefers-color-scheme: dark)") rule.media.mediaText = theme === "dark" ? "all" : "not all";
}

// A refresh must not take the reader back to the top.
let top = 0;
document.addEventListener("htmx:beforeSwap", () => {
  top = document.querySelector(".scrolls")?.scrollTop ?? 0;
});
document.addEventListener("htmx:afterSwap", () => document.querySelector(".scrolls")?.scrollTo({ top }));
