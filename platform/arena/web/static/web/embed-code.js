// Copies the line of HTML. It copies a selection, since the newer clipboard needs HTTPS.
document.getElementById("copy").addEventListener("click", ({ target }) => {
  getSelection().selectAllChildren(document.getElementById("line"));
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
});
