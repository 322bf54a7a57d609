// The offline page stands in for the page that was asked for, and has its address, so reloading tries that page again.
document.getElementById("again").addEventListener("click", () => location.reload());
addEventListener("online", () => location.reload());
