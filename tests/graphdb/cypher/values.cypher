// Numbers, text, lists, maps, points and times.
RETURN 7 / 2, -7 / 2, 7 / 2.0, 7 % 3, -7 % 3, 7.5 % 2, 2 ^ 3, 2 ^ -1
RETURN -2 ^ 2, 2 ^ 3 ^ 2, 1 - 2 - 3, 2 * 3 % 4, 8 / 2 / 2, 1 + 2 * 3, - -1, +1
RETURN 1.0 / 0, -1 / 0.0, 0.0 / 0, 1.0 % 0
RETURN round(2.5), round(-2.5), round(0.5), round(-0.5), round(3), round(null)
RETURN round(2.5, 0, 'HALF_EVEN'), round(2.11, 1, 'UP'), round(-2.19, 1, 'DOWN'), round(-2.11, 1, 'FLOOR'), round(2.25, 1, 'HALF_DOWN')
RETURN floor(2.7), ceil(2.1), floor(-2.1), floor(3), ceil(3), floor(7.5) / 2
RETURN abs(-3), abs(-3.0), sign(-2.5), sign(0), abs(null), abs(-7) / 2
RETURN sqrt(16), sqrt(-1), exp(0), log(1), log(0), log10(1000), log(-1), sqrt(9) / 2
RETURN sin(0), cos(0), tan(1), asin(2), acos(1), atan(1), atan2(1, 2), cot(1), degrees(pi()), radians(180), haversin(1), e()
RETURN isNaN(0.0 / 0), isNaN(1), isNaN(null), 0.0 / 0 = 0.0 / 0, 0.0 / 0 <> 0.0 / 0, 0.0 / 0 > 1, 0.0 / 0 <= 1, NOT 0.0 / 0 < 1
RETURN 0.0 = -0.0, 0.0 > -0.0, 0.0 / 0 IN [0.0 / 0]
RETURN toInteger('42'), toInteger('4.9'), toInteger(-4.9), toInteger('x'), toInteger(''), toInteger(true), toInteger(null)
RETURN toInteger(' 42 '), toInteger('1e3'), toInteger('+5'), toInteger('007'), toInteger('1,000'), toInteger('5f')
RETURN toInteger('9007199254740993'), toInteger(3e9)
RETURN toInteger('NaN'), toInteger(0.0 / 0)
RETURN toFloat('1.5'), toFloat('1e-3'), toFloat(' 2 '), toFloat('NA'), toFloat('NaN'), toFloat(3), toFloat('1,5'), toFloat('')
RETURN toBoolean('TRUE'), toBoolean(' false '), toBoolean('yes'), toBoolean(0), toBoolean(2), toBoolean(null)
RETURN toString(1), toString(1.0), toString(1e21), toString(0.00001), toString(12345678.9), toString(true), toString(null)
RETURN toIntegerOrNull([1]), toFloatOrNull(true), toStringOrNull({}), toBooleanOrNull(1.5), toStringOrNull([1])
RETURN toIntegerList(['1', 'x', 2.5, null]), toFloatList(['1', true]), toStringList([1, [2], null]), toBooleanList(['true', 0, 'x'])
RETURN 'a' + 1, 1 + 'a', 'a' + 1.0, 1 + 2 + 'a', 'a' + null, 'a' || 'b'
RETURN 1 = 1.0, 1 = '1', 1 <> '1', 1 < '2', true = 1, true = 'true', 'a' < 'B', false < true, [1] = 1
RETURN 1 < 2 < 3, 3 > 2 > 2, 1 = 1 = true, 1 < null < 0
RETURN null = null, null <> null, null IS NULL, null + 1, NOT null, -null, null < 1
RETURN null AND false, null AND true, null OR true, null OR false, null XOR true, true OR false AND false, NOT true = false
RETURN true XOR true OR true, true XOR true AND false, NOT NOT null, 1 + null IS NULL, NOT null IS NULL
RETURN 1 IN [1, null], 2 IN [1, null], null IN [], null IN [1], 1 IN null, [1] IN [[1.0]], [1, null] IN [[1, 2]], '1' IN [1]
RETURN [1, null] = [1, null], [1, null] = [2, null], [1] = [1, null], [1, 2] < [1, 3], [1] < [1, 0], {a: 1} = {a: 1.0}, {a: null} = {a: null}
RETURN coalesce(null, null, 2), coalesce(null), nullIf(1, 1), nullIf(1, 2), nullIf(1, 1.0), nullIf(null, 1)
RETURN coalesce(1, 1 / 0)
UNWIND [0, 2] AS x RETURN CASE WHEN x = 0 THEN null ELSE 4 / x END
UNWIND [1, 1.0, '1', null, 2] AS x RETURN x, CASE x WHEN 1 THEN 'one' WHEN null THEN 'null' ELSE 'other' END
UNWIND [1, 2, 5, null] AS x RETURN x, CASE x WHEN 1, 2 THEN 'low' WHEN > 4 THEN 'high' WHEN IS NULL THEN 'none' END
RETURN CASE WHEN null THEN 1 END, CASE WHEN true THEN CASE WHEN false THEN 1 ELSE 2 END END + 1
RETURN toUpper('straße'), toLower('ÀB'), upper('a'), lower('A'), toUpper(null)
RETURN trim('  a b '), ltrim('  a '), rtrim(' a  '), trim('\t a\n'), btrim('xxaxx', 'x'), ltrim('xyax', 'yx'), trim(LEADING 'x' FROM 'xax')
RETURN substring('ABalp', 2), substring('ABalp', 1, 2), substring('AB', 5), substring('AB', 1, 9), substring('AB', 2, 0), substring(null, 1)
RETURN left('ABalp', 2), right('ABalp', 2), left('AB', 9), right('AB', 0), left(null, 1)
RETURN split('a,b,,c,', ','), split('', ','), split('a.b|c', '.'), split('abc', ''), split(null, ','), split('a', null)
RETURN replace('a.b.c', '.', '$1'), replace('aaa', 'aa', 'b'), replace('ab', '', '-'), replace('a', null, 'b')
RETURN reverse('abc'), size('é'), size(''), char_length('abc'), isEmpty(''), isEmpty([]), isEmpty({}), isEmpty(null)
RETURN size('🐛'), reverse('a🐛'), left('🐛a', 1), right('a🐛', 1), substring('🐛ab', 1, 1)
RETURN 'a\tb\\c\'d\"e\u00e9', "it's", 'a\nb', '//not a comment', '/* nor this */', '$name'
RETURN 'a1' =~ 'a\\d', 'a1' =~ 'a', 'A' =~ '(?i)a', null =~ 'a', 'a' =~ null, 'a\nb' =~ 'a.b'
RETURN 'a1' =~ 'a\d', 'a.b' =~ 'a\.b', 'axb' =~ 'a\.b', 'C:\data'
RETURN 'ab' STARTS WITH 'a', 'ab' ENDS WITH '', 'ab' CONTAINS null, 1 CONTAINS '1', 'a%' CONTAINS '%', 'AB' STARTS WITH 'a'
RETURN normalize('e\u0301') = 'é', 'e\u0301' IS NORMALIZED, 'é' IS NFD NORMALIZED
RETURN [1, 2, 3][0], [1, 2, 3][-1], [1, 2, 3][3], [1, 2, 3][-4], [1][null], [[1, 2]][0][1]
MATCH (c:Cell) RETURN c.frames + 6, c.frames + c.frames, c.frames = [3, 4, 5], [f IN c.frames | f / 2], c.x = [1, 2.5, 4]
MATCH (c:Cell {name: 'P0'}) RETURN c.birth / 4, c.cycle / 4, c.depth / 4, toString(c.cycle), 'at ' + c.birth
RETURN [1] + [2], [1] + 2, 0 + [1], [1] + null, [1] + [[2]], [] + [], 'a' + ['b'], [1] || [2]
RETURN range(1, 3), range(3, 1), range(3, 1, -1), range(0, 10, 4), range(1, 1), size(range(1, 100000))
RETURN head([]), last([]), tail([]), head(null), size(null), size([null]), reverse([1, null]), tail(null)
RETURN [x IN [1, null, 3] WHERE x > 1], [x IN [1, null] | x + 1], [x IN null | x], [x IN [1, 2]], [x IN [[1], [2]] | [y IN x | y * 2]]
WITH 5 AS x RETURN [x IN [1, 2] | x], x, reduce(x = 0, y IN [1, 2] | x + y)
RETURN all(x IN [] WHERE x), any(x IN [] WHERE x), none(x IN [] WHERE x), single(x IN [] WHERE x), all(x IN null WHERE x)
RETURN all(x IN [1, null] WHERE x > 0), any(x IN [0, null] WHERE x > 0), none(x IN [0, null] WHERE x > 0), single(x IN [1, null] WHERE x > 0)
RETURN reduce(s = '', x IN ['a', 'b'] | s + x), reduce(s = 0, x IN [] | s + x), reduce(s = 0, x IN null | s + x), reduce(s = [], x IN [1, 2] | x + s)
RETURN {a: 1, b: {c: [1, {d: null}]}}.b.c[1], {a: 1}['a'], {a: 1}.z, {`a b`: 1}, {}, {a: 1, a: 2}
WITH {a: 1} AS m RETURN m {a: 5, .*}
MATCH ()-[r:TOUCHES]->() RETURN r {.*}, properties(r), keys(r), r['area']
MATCH (g:Gene {id: 'a'})-[r:SEEN_IN]->(c) RETURN [g, r], {gene: g, more: [{edge: r}]}, collect(c)
RETURN {_type: 'path', `@rid`: 1, `@type`: 'x'} AS m, 1 AS `@rid`, 2 AS __x
RETURN valueType(1), valueType(1.0), valueType('a'), valueType(null), valueType(true), valueType(date('2020-01-01'))
MATCH (c:Cell) RETURN c.id, c.mark IS :: INTEGER, c.mark IS :: STRING NOT NULL, c.x IS :: LIST<FLOAT>, c.birth IS NOT :: FLOAT
RETURN size(randomUUID()), 0 <= rand() < 1, timestamp() > 0
RETURN point.distance(point({x: 0, y: 0}), point({x: 3, y: 4})), point.distance(point({x: 0, y: 0, z: 0}), point({x: 1, y: 2, z: 2}))
RETURN point({x: 1, y: 2, z: 3}).z, point({x: 1, y: null}), point.distance(point({x: 0, y: 0}), point({x: 0, y: 0, z: 1}))
RETURN point({x: 1, y: 2}), point({x: 1, y: 2, z: 3})
RETURN point.withinBBox(point({x: 1, y: 1}), point({x: 0, y: 0}), point({x: 2, y: 2}))
RETURN date('2021-03-04'), date('20210304'), date('2021-03'), date('2021-W09-4'), date({year: 2021, month: 3, day: 4}), date(null)
RETURN datetime('2021-03-04T10:15:30+02:00'), datetime('2021-03-04T10:15Z'), datetime('2021-03-04'), datetime('2021-03-04T10:15:30.120Z')
RETURN datetime('2021-07-04T10:15:30[Europe/Berlin]'), datetime({epochSeconds: 86400}), datetime({epochMillis: 1500})
RETURN localdatetime('2021-03-04T10:15:30'), localtime('10:15'), time('10:15:30+02:00'), localtime('10:15:30.5')
WITH date('2021-03-04') AS d RETURN d.year, d.month, d.day, d.week, d.quarter, d.dayOfWeek, d.ordinalDay
WITH datetime('2021-03-04T10:15:30.123+02:00') AS t RETURN t.hour, t.millisecond, t.offset, t.timezone, t.epochMillis, date(t)
RETURN date('2021-01-31') + duration('P1M'), date('2021-03-04') - duration({days: 4}), datetime('2021-03-04T23:00Z') + duration('PT90M')
RETURN duration('P1Y2M3DT4H5M6.5S'), duration({minutes: 90}), duration({days: 1.5}), duration('PT0S'), duration({weeks: 2}), -duration('PT1M').minutes
RETURN duration('PT10M') * 2.5, duration('PT10M') / 4, duration('P1D') + duration('PT1H'), duration('PT1M') - duration('PT90S')
RETURN duration.between(date('2020-01-15'), date('2021-03-04')), duration.inDays(date('2020-01-15'), date('2021-03-04')).days
RETURN duration.inSeconds(localtime('10:00'), localtime('11:30')).minutes, duration.inMonths(date('2021-03-04'), date('2020-01-15'))
WITH duration('P1DT2H30M') AS d RETURN d.hours, d.minutes, d.minutesOfHour, d.seconds, d.days, toString(d)
RETURN date.truncate('month', date('2021-03-04')), date.truncate('week', date('2021-03-04')), datetime.truncate('hour', datetime('2021-03-04T10:15Z'))
RETURN date('2021-03-04') < date('2021-03-05'), date('2021-03-04') = '2021-03-04', date('2021-03-04') < '2022', duration('P1D') = duration('PT24H')
RETURN datetime('2021-03-04T10:00+02:00') = datetime('2021-03-04T08:00Z'), datetime('2021-03-04T10:00+02:00') < datetime('2021-03-04T09:00Z')
MATCH (g:Gene) WHERE g.since > date('2020-01-01') RETURN g.id, g.since.year, g.since + duration('P1D')
MATCH (g:Gene) WHERE g.since > '2020-01-01' RETURN g.id
MATCH (g:Gene) WHERE g.since = '2021-03-04' RETURN g.id
UNWIND [1, 2] AS a WITH a, 5 AS b WITH a AS b, b AS a WHERE a = 5 RETURN a, b
UNWIND [1, 2] AS a WITH a + 1 AS a, a * 10 AS b RETURN a, b
UNWIND [1, 2] AS a RETURN a + 1 AS a, a * 10 AS b
UNWIND [1, 2] AS a WITH *, a * 2 AS b RETURN *
UNWIND [1, 2] AS z UNWIND [3] AS a RETURN *, z + a AS s
RETURN -1 ^ 2, -(1 + 2) * 3, 2 * -3, 1 - -1, (1 + 2) * (3 + 4), 10 - (2 - 1), 2 ^ -1 * 4, -[1][0], 6 / 4 * 2.0
RETURN size([1, 2]) - 1 + size('ab') * 2, toInteger('2') * [3][0], CASE WHEN true THEN 1 END + 1, 1 + CASE WHEN true THEN 1 END * 2
RETURN [1 IS NULL, 1 IN [1], 'a' STARTS WITH 'a', NOT true], {a: 1 < 2 AND false}, toString(1 IN [1]), coalesce(null IS NULL, false)
RETURN toInteger(1.9e19)
RETURN toInteger('1.0'), toInteger('-0.5'), toInteger('0x1F'), toInteger('1_000'), toFloat('1d'), toFloat('Infinity'), toFloat('inf'), toFloat('0x10')
RETURN toString(1.0 / 3), toString(100000000.0), toString(-0.0), 'x' + 1e-7, toString(0.1 + 0.2), toString(1.0 / 0)
RETURN round(2.345, 2), round(-2.5, 0), round(1.005, 2), round(-1.25, 1), round(7, 1), round(-1.5), round(1e20), round(0.49999999999999994)
RETURN round(0.0 / 0), round(1.0 / 0, 2), ceil(-0.5), floor(1e20), sign(0.0 / 0), abs(-0.0)
RETURN reverse(null), toUpper(null), keys(null), labels(null), nodes(null), range(1, 2)[null]
RETURN date(datetime('2021-03-04T23:15:00-05:00')), datetime('2021-03-04T10:15:00.123+00:00') > datetime('2021-03-04T10:15:00Z')
RETURN duration.between(datetime('2021-03-04T10:00Z'), datetime('2021-03-06T09:30Z')), duration('PT1.5H'), duration({seconds: 3700}).minutes
RETURN date() >= date('2020-01-01'), datetime().year = date().year, datetime() = datetime()
SHOW CONSTRAINTS YIELD name, labelsOrTypes, properties WHERE name = 'Cell_id' RETURN labelsOrTypes, properties
UNWIND [true, false, null] AS a UNWIND [true, false, null] AS b WITH a, b WHERE NOT (a AND NOT b) OR (a XOR b) RETURN a, b
UNWIND [1, 2, null] AS x WITH x WHERE NOT x IN [2] RETURN x
UNWIND [1, 2, null] AS x RETURN x, x = 1 OR x IS NULL, NOT x > 1, CASE WHEN NOT x > 1 THEN 'a' ELSE 'b' END, [y IN [x] WHERE NOT y > 1]
UNWIND ['a', null] AS s RETURN NOT s STARTS WITH 'b', NOT s =~ 'b', NOT s CONTAINS 'b', s + 'x', NOT s IN ['b']
RETURN toFloat('1e2') / 8, toInteger(7 / 2.0), 7 / -2, 2 ^ 0.5, 10 % 3.0, 1e3 / 10, toFloat(1) / 3, -7.5 % 2
RETURN 0x1F, 0o17, 1e3, 1.5E-3, .5, 0.1 + 0.2, 1e300 * 1e300
RETURN 2147483647 + 1, 100000 * 100000, -9223372036854775808
RETURN [1, 2, 3][1..], [1, 2, 3][..-1], [1, 2, 3][2..1], [1, 2, 3][-9..9], [1, 2, 3][null..1]
WITH {a: 1, b: null} AS m RETURN size(keys(m)), m {.a, .z} AS some, m {.*, a: 5} AS every, properties(m), 'b' IN keys(m)
UNWIND [1, 2, 3] AS x WITH x WHERE CASE WHEN x = 1 THEN all(y IN [1] WHERE y IN [3]) ELSE x IN [2] END RETURN x
UNWIND [1, 2, null] AS x WITH x WHERE NOT (x > 5 OR coalesce(x = 2, any(y IN [1] WHERE y = 3))) AND [none(y IN [1] WHERE y = x), 1][1] IS NOT NULL RETURN x
MATCH (n WHERE CASE WHEN size(keys(n)) > 2 THEN true ELSE single(k IN keys(n) WHERE k = 'none such') END) RETURN count(n)
