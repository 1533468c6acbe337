export { DateInput, type DateRange, dateRange, resolveDates, type ZonedPeriod } from './dates.js';
export { administersInstall, settingsRouter } from './router.js';
export { type InstallSettings, SettingsChange, TimeZone, UserSettings } from './schema.js';
export { mergeSettings, Settings } from './settings.js';
