// The standard types, as far as receivers and overloads need them.

class Object {
    String ToString(params Object[] format);
    Boolean Equals(params Object[] others);
    Boolean ReferenceEquals(Object one, Object other);
    Int32 GetHashCode();
    Type GetType();
}

class Type { String Name; String FullName; }
class Exception { String Message; Exception InnerException; }
class ArgumentException : Exception {}
class InvalidOperationException : Exception {}
class NotImplementedException : Exception {}
class NotSupportedException : Exception {}

// A primitive extends those that it widens to.
class Primitive {}
class Boolean : Primitive {}
class Decimal : Primitive {}
class Double : Primitive {}
class Single : Double {}
class Int64 : Single, Decimal {}
class UInt64 : Single, Decimal {}
class Int32 : Int64 { static Int32 Parse(params Object[] text); }
class UInt32 : Int64, UInt64 {}
class Int16 : Int32 {}
class UInt16 : Int32, UInt32 {}
class SByte : Int16 {}
class Byte : Int16, UInt16 {}
class Char : UInt16 {}

class String : IEnumerable<Char> {
    static String Empty;
    Int32 Length;
    Char this[Int32 position] => default;
    static String Concat(params Object[] parts);
    static String Format(params Object[] parts);
    static String Join(params Object[] parts);
    static Boolean IsNullOrEmpty(String text);
    static Boolean IsNullOrWhiteSpace(String text);
    String Replace(params Object[] parts);
    String Substring(params Int32[] ends);
    String ToLower(params Object[] culture);
    String ToLowerInvariant();
    String ToUpper(params Object[] culture);
    String ToUpperInvariant();
    String Trim(params Char[] characters);
    String TrimEnd(params Char[] characters);
    String TrimStart(params Char[] characters);
    String[] Split(params Object[] separators);
    Int32 IndexOf(params Object[] sought);
}

delegate void Action();
delegate void Action<A>(A first);
delegate void Action<A, B>(A first, B second);
delegate void Action<A, B, C>(A first, B second, C third);
delegate void Action<A, B, C, D>(A first, B second, C third, D fourth);
delegate R Func<R>();
delegate R Func<A, R>(A first);
delegate R Func<A, B, R>(A first, B second);
delegate R Func<A, B, C, R>(A first, B second, C third);
delegate R Func<A, B, C, D, R>(A first, B second, C third, D fourth);
delegate Boolean Predicate<A>(A value);
delegate Int32 Comparison<A>(A one, A other);
delegate void EventHandler<A>(Object sender, A arguments);
class Expression<F> : F {}

class Lazy<T> { T Value; }
class AsyncLocal<T> { T Value; }
class ThreadLocal<T> { T Value; }
interface IOptions<T> { T Value { get; } }
interface IOptionsSnapshot<T> : IOptions<T> {}
interface IOptionsMonitor<T> { T CurrentValue { get; } }
interface IServiceProvider {
    T GetService<T>();
    T GetRequiredService<T>();
    IEnumerable<T> GetServices<T>();
}

// The hosts of ASP.NET Core, which applications are set up by extending.
interface IServiceCollection {}
interface IConfiguration { IConfigurationSection GetSection(String key); }
interface IConfigurationSection : IConfiguration {}
interface IHostEnvironment {}
interface IWebHostEnvironment : IHostEnvironment {}
interface IHostApplicationBuilder {
    IConfiguration Configuration { get; }
    IHostEnvironment Environment { get; }
    IServiceCollection Services { get; }
}
class HostApplicationBuilder : IHostApplicationBuilder {}
class WebApplicationBuilder : IHostApplicationBuilder { WebApplication Build(); }
interface IHost { IServiceProvider Services { get; } }
class Host { static HostApplicationBuilder CreateApplicationBuilder(Object options = null); }
interface IApplicationBuilder {}
interface IEndpointRouteBuilder {}
class WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder {
    static WebApplicationBuilder CreateBuilder(Object options = null);
}

class Task {
    static Task<T> FromResult<T>(T value);
    static Task<T> Run<T>(Func<T> work);
}
class Task<T> : Task {
    T Result;
    T __await();
    T GetResult();
    Task<T> AsTask();
    Task<T> ConfigureAwait(Object options);
    Task<T> GetAwaiter();
    Task<T> WaitAsync(params Object[] limits);
}
class ValueTask {}
class ValueTask<T> : Task<T> {}
class TaskCompletionSource {}
class TaskCompletionSource<T> { Task<T> Task; }

interface IEnumerator {}
interface IEnumerator<T> : IEnumerator { T Current { get; } }
interface IEnumerable {}

// LINQ's operators stand here as members.
interface IEnumerable<T> : IEnumerable {
    T __element();
    IEnumerator<T> GetEnumerator();

    IEnumerable<R> Select<R>(Func<T, R> selector);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> selector);
    IEnumerable<R> Cast<R>();
    IEnumerable<R> OfType<R>();
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T[]> Chunk(Int32 size);

    IEnumerable<T> Where(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> SkipWhile(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> TakeWhile(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> DistinctBy(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> OrderBy(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> OrderByDescending(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> ThenBy(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> ThenByDescending(Func<T, Object> test, Object comparer = null);
    IEnumerable<T> Append(params Object[] arguments);
    IEnumerable<T> AsEnumerable(params Object[] arguments);
    IEnumerable<T> Concat(params Object[] arguments);
    IEnumerable<T> DefaultIfEmpty(params Object[] arguments);
    IEnumerable<T> Distinct(params Object[] arguments);
    IEnumerable<T> Except(params Object[] arguments);
    IEnumerable<T> Intersect(params Object[] arguments);
    IEnumerable<T> Order(params Object[] arguments);
    IEnumerable<T> Prepend(params Object[] arguments);
    IEnumerable<T> Reverse(params Object[] arguments);
    IEnumerable<T> Skip(params Object[] arguments);
    IEnumerable<T> SkipLast(params Object[] arguments);
    IEnumerable<T> Take(params Object[] arguments);
    IEnumerable<T> TakeLast(params Object[] arguments);
    IEnumerable<T> Union(params Object[] arguments);

    T First(Func<T, Object> test = null);
    T FirstOrDefault(Func<T, Object> test = null);
    T Last(Func<T, Object> test = null);
    T LastOrDefault(Func<T, Object> test = null);
    T Single(Func<T, Object> test = null);
    T SingleOrDefault(Func<T, Object> test = null);
    T MaxBy(Func<T, Object> test = null);
    T MinBy(Func<T, Object> test = null);
    T ElementAt(Object position);
    T ElementAtOrDefault(Object position);
    Boolean All(Func<T, Boolean> test);
    Boolean Any(Func<T, Boolean> test = null);
    Int32 Count(Func<T, Boolean> test = null);
    R Max<R>(Func<T, R> selector = null);
    R Min<R>(Func<T, R> selector = null);
    R Sum<R>(Func<T, R> selector = null);
    R Aggregate<R>(R seed, Func<R, T, R> step);

    T[] ToArray();
    List<T> ToList();
    HashSet<T> ToHashSet(Object comparer = null);
    ImmutableArray<T> ToImmutableArray();
    ImmutableList<T> ToImmutableList();
    IQueryable<T> AsQueryable();
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value, Object comparer = null);
}

interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IAsyncEnumerable<T> { T __element(); }

// With the operators of Entity Framework.
interface IQueryable<T> : IEnumerable<T> {
    IQueryable<R> Select<R>(Func<T, R> selector);
    IQueryable<T> Where(Func<T, Object> test, Object comparer = null);
    IQueryable<T> OrderBy(Func<T, Object> key, Object comparer = null);
    IQueryable<T> OrderByDescending(Func<T, Object> key, Object comparer = null);
    IQueryable<T> Skip(params Object[] count);
    IQueryable<T> Take(params Object[] count);
    IQueryable<T> Include(Func<T, Object> relation);
    IQueryable<T> AsNoTracking();
    Task<T> FirstAsync(Func<T, Object> test = null, Object token = null);
    Task<T> FirstOrDefaultAsync(Func<T, Object> test = null, Object token = null);
    Task<T> SingleAsync(Func<T, Object> test = null, Object token = null);
    Task<T> SingleOrDefaultAsync(Func<T, Object> test = null, Object token = null);
    Task<List<T>> ToListAsync(Object token = null);
}
class DbSet<T> : IQueryable<T> {
    T Find(params Object[] keys);
    Task<T> FindAsync(params Object[] keys);
}
class ModelBuilder { EntityTypeBuilder<T> Entity<T>(Action<EntityTypeBuilder<T>> build = null); }
class EntityTypeBuilder<T> {
    EntityTypeBuilder<T> Ignore(Func<T, Object> property);
    Object Property(Func<T, Object> property);
    EntityTypeBuilder<T> ToTable(params Object[] names);
}

interface IReadOnlyCollection<T> : IEnumerable<T> { Int32 Count { get; } }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[Int32 position] { get; } }
interface ICollection {}
interface ICollection<T> : IEnumerable<T> {
    Int32 Count { get; }
    void Add(T item);
}
interface IList {}
interface IList<T> : ICollection<T> { T this[Int32 position] { get; } }
interface ISet<T> : ICollection<T> {}
interface IReadOnlySet<T> : IReadOnlyCollection<T> {}

class Array<T> : IList<T>, IReadOnlyList<T> {
    Int32 Length;
    static R[] Empty<R>();
}
class List<T> : IList<T>, IReadOnlyList<T> {
    T Find(Predicate<T> test);
    List<T> FindAll(Predicate<T> test);
    Boolean Exists(Predicate<T> test);
    Int32 FindIndex(Predicate<T> test);
    Int32 RemoveAll(Predicate<T> test);
    void ForEach(Action<T> action);
    void Sort(Comparison<T> order = null);
    ReadOnlyCollection<T> AsReadOnly();
}
class Collection<T> : IList<T>, IReadOnlyList<T> {}
class ObservableCollection<T> : Collection<T> {}
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T> {}
class ImmutableArray<T> : IList<T>, IReadOnlyList<T> {}
class ImmutableList<T> : IList<T>, IReadOnlyList<T> {}
class HashSet<T> : ISet<T>, IReadOnlySet<T> {}
class SortedSet<T> : ISet<T>, IReadOnlySet<T> {}
class ConcurrentBag<T> : IReadOnlyCollection<T> {}
class Queue<T> : IReadOnlyCollection<T> {
    T Dequeue();
    T Peek();
    Boolean TryDequeue(out T item);
}
class ConcurrentQueue<T> : Queue<T> {}
class Stack<T> : IReadOnlyCollection<T> {
    T Pop();
    T Peek();
    Boolean TryPop(out T item);
}
class ReadOnlySpan<T> {
    T __element();
    T this[Int32 position] => default;
}
class Span<T> : ReadOnlySpan<T> {}
// `[a, b]` becomes whichever is expected.
class Collected<T> : Array<T>, List<T>, HashSet<T>, ImmutableArray<T>, Span<T> {}

class KeyValuePair<K, V> {
    K Key;
    V Value;
    (K, V) __parts();
}
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; }
    ICollection<K> Keys { get; }
    ICollection<V> Values { get; }
    V GetValueOrDefault(K key, V fallback = default);
    Boolean TryGetValue(K key, out V value);
}
interface IDictionary {}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V>, ICollection<KeyValuePair<K, V>> {}
class Dictionary<K, V> : IDictionary<K, V>, IDictionary {}
class SortedDictionary<K, V> : IDictionary<K, V> {}
class ImmutableDictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> {
    V GetOrAdd(K key, Func<K, V> make);
    Boolean TryRemove(K key, out V value);
}
