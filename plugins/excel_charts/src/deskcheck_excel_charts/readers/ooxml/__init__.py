"""Office Open XML (ECMA-376), with the extensions of [MS-ODRAWXML] and [MS-XLSX]."""
