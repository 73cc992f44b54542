using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using Newtonsoft.Json;

namespace Crumple
{
    /// <summary>Any JSON value. A key that is missing reads as <see cref="Null"/>.</summary>
    public sealed class Json
    {
        const int MaxDepth = 64;

        public static readonly Json Null = new(null);

        readonly object value;

        Json(object value) => this.value = value;

        public static Json Parse(string text)
        {
            using var reader = new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None, MaxDepth = MaxDepth };
            try
            {
                reader.Read();
                var json = Read(reader);
                return reader.Read() ? throw new JsonException("More follows the value.") : json;
            }
            catch (JsonException error)
            {
                throw new CrumpleException("malformed", $"This is not JSON: {error.Message}");
            }
        }

        public static Json Object() => new(new Dictionary<string, Json>());
        public static Json Array(params Json[] items) => From(items, item => item);

        public static Json From<T>(IEnumerable<T> items, Func<T, Json> write)
        {
            var list = new List<Json>();
            foreach (var item in items) list.Add(write(item) ?? Null);
            return new Json(list);
        }

        public static Json From<T>(Dictionary<string, T> items, Func<T, Json> write)
        {
            var json = Object();
            foreach (var pair in items) json[pair.Key] = write(pair.Value);
            return json;
        }

        public static implicit operator Json(string text) => new(text);
        public static implicit operator Json(bool flag) => new(flag);
        public static implicit operator Json(long number) => new(number);
        public static implicit operator Json(double number) => new(number);
        public static implicit operator Json(Vec3 v) => Array(v.X, v.Y, v.Z);
        public static implicit operator Json(Quat q) => Array(q.X, q.Y, q.Z, q.W);

        public bool IsNull => value == null;
        public List<Json> Items => value as List<Json> ?? throw Expected("an array");
        public Dictionary<string, Json> Fields => value as Dictionary<string, Json> ?? throw Expected("an object");

        public Json this[int index] => Items[index];

        public Json this[string key]
        {
            get => !IsNull && Fields.TryGetValue(key, out var field) ? field : Null;
            set => Fields[key] = value ?? Null;
        }

        public bool Has(string key) => value is Dictionary<string, Json> fields && fields.ContainsKey(key);

        public Json Need(string key) =>
            Fields.TryGetValue(key, out var field) ? field : throw Expected($"an object with \"{key}\"");

        public string AsString() => value as string ?? throw Expected("a string");
        public bool AsBool() => value is bool flag ? flag : throw Expected("true or false");
        public long AsLong() => value is long whole ? whole : throw Expected("a whole number");
        public double AsDouble() => value is double real ? real : value is long whole ? whole : throw Expected("a number");

        public Vec3 AsVec3() => Items.Count == 3
            ? new Vec3(this[0].AsDouble(), this[1].AsDouble(), this[2].AsDouble())
            : throw Expected("three numbers");

        public Quat AsQuat() => Items.Count == 4
            ? new Quat(this[0].AsDouble(), this[1].AsDouble(), this[2].AsDouble(), this[3].AsDouble())
            : throw Expected("four numbers");

        public List<T> AsList<T>(Converter<Json, T> read) => Items.ConvertAll(read);

        public Dictionary<string, T> AsMap<T>(Func<Json, T> read)
        {
            var map = new Dictionary<string, T>();
            foreach (var pair in Fields) map[pair.Key] = read(pair.Value);
            return map;
        }

        /// <summary>As JSON text on one line, the same in every culture.</summary>
        public override string ToString()
        {
            var text = new StringWriter();
            Write(new JsonTextWriter(text));
            return text.ToString();
        }

        static Json Read(JsonReader reader)
        {
            switch (reader.TokenType)
            {
                case JsonToken.StartArray:
                    var array = Array();
                    while (Next(reader) != JsonToken.EndArray) array.Items.Add(Read(reader));
                    return array;
                case JsonToken.StartObject:
                    var json = Object();
                    while (Next(reader) != JsonToken.EndObject)
                    {
                        var key = (string)reader.Value;
                        Next(reader);
                        json[key] = Read(reader);
                    }
                    return json;
                case JsonToken.Null or JsonToken.String or JsonToken.Boolean:
                case JsonToken.Integer when reader.Value is long:
                case JsonToken.Float when double.IsFinite((double)reader.Value):
                    return new Json(reader.Value);
                default: throw new JsonException("A value is missing or out of range.");
            }
        }

        static JsonToken Next(JsonReader reader) => reader.Read() ? reader.TokenType : throw new JsonException("It is cut short.");

        void Write(JsonWriter writer)
        {
            switch (value)
            {
                case List<Json> items:
                    writer.WriteStartArray();
                    foreach (var item in items) item.Write(writer);
                    writer.WriteEndArray();
                    break;
                case Dictionary<string, Json> fields:
                    writer.WriteStartObject();
                    foreach (var pair in fields)
                    {
                        writer.WritePropertyName(pair.Key);
                        pair.Value.Write(writer);
                    }
                    writer.WriteEndObject();
                    break;
                case double real: writer.WriteRawValue(Format(real)); break;
                default: writer.WriteValue(value); break;
            }
        }

        static string Format(double number)
        {
            if (!double.IsFinite(number)) throw new CrumpleException("refused", "A message's numbers must be finite.");
            // Newtonsoft uses "R", which loses the last bit of some numbers in older runtimes, and one bit changes a digest.
            var digits = number.ToString("G17", CultureInfo.InvariantCulture);
            return digits.IndexOf('.') < 0 && digits.IndexOf('E') < 0 ? digits + ".0" : digits;
        }

        CrumpleException Expected(string what)
        {
            var found = ToString();
            return new CrumpleException("malformed", $"Expected {what}, but found {(found.Length > 80 ? found.Substring(0, 80) + "..." : found)}.");
        }
    }
}
