export { DateInput, dateRange, resolveDates, type ZonedPeriod } from './dates.js';
export { administersInstall, settingsRouter } from './router.js';
export { SettingsChange, TimeZone, UserSettings } from './schema.js';
export { mergeSettings, Settings } from './settings.js';
