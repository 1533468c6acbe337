// Loaded into the measured process, since only it can tell its own peak.
process.on('exit', () => console.error(`peak_rss_kb=${process.resourceUsage().maxRSS}`));
