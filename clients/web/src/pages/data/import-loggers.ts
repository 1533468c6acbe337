/** The loggers that an owner can come from, by the name of their format. */
export const LOGGERS: Record<string, { title: string; bring: string; needsZone?: boolean }> = {
  teslamate: {
    title: 'TeslaMate',
    bring: 'Its backup, such as teslamate.bck. Its costs take the currency below.',
  },
  teslafi: {
    title: 'TeslaFi',
    bring: 'The monthly CSV files. Choose the time zone of your TeslaFi account.',
    needsZone: true,
  },
  tessie: {
    title: 'Tessie',
    bring:
      'The zip from Settings, Export. Enter the VIN if the name of the zip lacks it. For costs and tags, add the lists of drives and charges, with the VIN and your time zone.',
  },
  teslalogger: {
    title: 'TeslaLogger',
    bring:
      'Its backup, with mysqldump in the name, and its geofence file. Choose the time zone that it ran in.',
    needsZone: true,
  },
};
