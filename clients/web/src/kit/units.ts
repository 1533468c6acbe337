// One table serves the server's messages and the pages.
export {
  chosenUnits,
  type Quantity,
  UNIT_CHOICES,
  type Unit,
  type UnitSetting,
  type Units,
  unitsOf,
} from '../../../../src/domain/units';
