// Loading re2js builds Unicode tables that most runs never need, and only `require` can wait until
// a synchronous caller asks.
exports.loadRe2 = () => require('re2js');
