// Says so if the game cannot start. It is in old JavaScript, so that it runs in a browser that cannot read the other scripts.

document.addEventListener("DOMContentLoaded", function () {
  if (!window.pongPage) document.getElementById("trouble").hidden = false;
});
