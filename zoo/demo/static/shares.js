// Summaries of a class's recalls.
export const mean = (recalls, measure) =>
  recalls.reduce((sum, recall) => sum + measure(recall), 0) / recalls.length;
export const percent = (share) => Math.round(100 * share);
export const oneDecimal = (number) => String(Math.round(10 * number) / 10);
