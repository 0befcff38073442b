export const { format: figure } = new Intl.NumberFormat("en");

export const count = (number: number, noun: string) =>
  `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
