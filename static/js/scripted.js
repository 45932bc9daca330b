// A classic script, so that it runs before the first paint and nothing shifts when the modules arrive.
document.documentElement.classList.add("scripted");
