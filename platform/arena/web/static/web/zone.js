// Tells the site the reader's time zone. The first page was made without it, so its times are put right here.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const cookie = `zone=${encodeURIComponent(zone)}`;

if (zone && !document.cookie.split("; ").includes(cookie)) {
  document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
  const style = { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" };
  const language = document.documentElement.lang.replace(/^en$/, "en-GB"); // the day first, as the site writes it
  for (const time of document.querySelectorAll("time.zoned")) {
    if (time.textContent.endsWith(`(${zone})`)) continue;
    time.textContent = `${new Date(time.dateTime).toLocaleString(language, style)} (${zone})`;
  }
  const choice = document.querySelector("select[data-readers-zone]");
  if (choice) {
    if (![...choice.options].some((option) => option.value === zone)) choice.add(new Option(zone, zone));
    choice.value = zone;
  }
}
