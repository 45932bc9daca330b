// A service worker that only brings the order's page forward when its notification is tapped. It caches nothing.
self.addEventListener("notificationclick", (event) => {
  const url = event.notification.data;
  event.notification.close();
  event.waitUntil(
    clients.matchAll({ type: "window", includeUncontrolled: true })
      .then((tabs) => tabs.find((tab) => tab.url === url)?.focus() ?? clients.openWindow(url)),
  );
});
