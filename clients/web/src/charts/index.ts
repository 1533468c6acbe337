export { Bars } from './Bars';
export { PriceChart } from './PriceChart';
export { alignSteps } from './points';
export { type Band, StateBands } from './StateBands';
export { TimeChart } from './TimeChart';
export { useBreaks } from './useBreaks';
