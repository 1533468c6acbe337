export { DateInput, type DateRange, dateRange, resolveDates, type ZonedPeriod } from './dates.js';
export { administersInstall, settingsRouter } from './router.js';
export { type InstallSettings, TimeZone, UserSettings } from './schema.js';
export { Settings } from './settings.js';
