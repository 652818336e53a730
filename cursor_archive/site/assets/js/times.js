// Puts "2 hours ago" beside each exact time. The build cannot, as a site is read long after it.
(() => {
  const UNITS = { year: 31557600, month: 2629800, day: 86400, hour: 3600, minute: 60 };
  const format = new Intl.RelativeTimeFormat("en");

  function ago(moment) {
    const seconds = (moment - Date.now()) / 1000;
    const unit = Object.keys(UNITS).find((name) => Math.abs(seconds) >= UNITS[name]);
    return unit ? format.format(Math.trunc(seconds / UNITS[unit]), unit) : "just now";
  }

  const labels = [];
  for (const time of document.querySelectorAll(".ca time[datetime]")) {
    const moment = Date.parse(time.dateTime);
    if (Number.isNaN(moment)) continue;
    const label = Object.assign(document.createElement("span"), { className: "ca-ago" });
    time.after(label);
    labels.push([label, moment]);
  }

  function refresh() {
    for (const [label, moment] of labels) {
      const text = ago(moment);
      if (label.textContent !== text) label.textContent = text;
    }
  }
  refresh();
  setInterval(refresh, 60000);
})();
