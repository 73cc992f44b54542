#include "CrumpleClient/Json.h"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace Crumple
{
class FJsonParser
{
public:
	explicit FJsonParser(std::string_view InSource) : Source(InSource) {}

	bool Document(FJson& Out) { return Value(Out, 1) && (SkipSpace() == Source.size() || Expected("the end")); }

	std::string Error;

private:
	bool Expected(const std::string& What)
	{
		Error = "expected " + What + " at byte " + std::to_string(Next);
		return false;
	}

	char Peek() const { return Next < Source.size() ? Source[Next] : '\0'; }

	std::size_t SkipSpace()
	{
		while (Peek() == ' ' || Peek() == '\n' || Peek() == '\r' || Peek() == '\t') ++Next;
		return Next;
	}

	bool Take(std::string_view Word)
	{
		if (Source.compare(Next, Word.size(), Word) != 0) return false;
		Next += Word.size();
		return true;
	}

	bool Token(std::string_view Word)
	{
		SkipSpace();
		return Take(Word);
	}

	bool Value(FJson& Out, int Depth)
	{
		SkipSpace();
		if (Peek() == '{' || Peek() == '[') return Container(Out, Depth);
		if (Peek() == '"')
		{
			Out.Kind = FJson::EKind::String;
			return String(Out.Chars);
		}
		if (Take("true")) Out = true;
		else if (Take("false")) Out = false;
		else if (!Take("null")) return Number(Out);
		return true;
	}

	bool Container(FJson& Out, int Depth)
	{
		if (Depth > FJson::MaxDepth) return Expected("at most " + std::to_string(FJson::MaxDepth) + " levels of nesting");
		const bool bObject = Source[Next++] == '{';
		const char* Closer = bObject ? "}" : "]";
		Out.Kind = bObject ? FJson::EKind::Object : FJson::EKind::Array;
		if (Token(Closer)) return true;
		do
		{
			if (bObject && !(String(Out.Names.emplace_back()) && (Token(":") || Expected("a colon")))) return false;
			if (!Value(Out.Children.emplace_back(), Depth + 1)) return false;
		} while (Token(","));
		return Token(Closer) || Expected(std::string("a comma or ") + Closer);
	}

	std::string_view Digits()
	{
		const std::size_t Start = Next;
		while (Peek() >= '0' && Peek() <= '9') ++Next;
		return Source.substr(Start, Next - Start);
	}

	bool Number(FJson& Out)
	{
		std::string Plain = Take("-") ? "-" : "";
		const std::string_view Units = Digits();
		if (Units.empty() || (Units.size() > 1 && Units[0] == '0')) return Expected("a value");
		Plain += Units;
		const std::size_t UnitsEnd = Next;
		long long Exponent = 0;
		if (Take("."))
		{
			const std::string_view Fraction = Digits();
			if (Fraction.empty()) return Expected("a digit");
			Plain += Fraction;
			Exponent -= static_cast<long long>(Fraction.size());
		}
		if (Take("e") || Take("E"))
		{
			const bool bNegative = !Take("+") && Take("-");
			const std::string_view Power = Digits();
			int Stated = 0;
			if (std::from_chars(Power.data(), Power.data() + Power.size(), Stated).ec != std::errc()) return Expected("an exponent");
			Exponent += bNegative ? -Stated : Stated;
		}
		std::int64_t Whole = 0;
		if (Next == UnitsEnd && std::from_chars(Plain.data(), Plain.data() + Plain.size(), Whole).ec == std::errc())
		{
			Out = Whole;
			return true;
		}
		// With its point moved into the exponent, a number reads the same in every locale.
		// Not every standard library that Unreal builds with has from_chars for doubles.
		Out = std::strtod((Plain + "e" + std::to_string(Exponent)).c_str(), nullptr);
		return Out.IsFinite() || Expected("a finite number");
	}

	bool CodeUnit(unsigned& Out)
	{
		const std::string_view Hex = Source.substr(Next, 4);
		if (std::from_chars(Hex.data(), Hex.data() + Hex.size(), Out, 16).ptr - Hex.data() != 4) return Expected("four hex digits");
		Next += 4;
		return true;
	}

	bool CodePoint(std::string& Out)
	{
		unsigned Code = 0, Low = 0;
		if (!CodeUnit(Code)) return false;
		if (Code >= 0xD800 && Code < 0xE000)
		{
			if (Code >= 0xDC00 || !Take("\\u") || !CodeUnit(Low) || Low < 0xDC00 || Low >= 0xE000) return Expected("a surrogate pair");
			Code = 0x10000 + ((Code - 0xD800) << 10) + (Low - 0xDC00);
		}
		constexpr unsigned Leads[] = {0, 0xC0, 0xE0, 0xF0};
		int Following = Code < 0x80 ? 0 : Code < 0x800 ? 1 : Code < 0x10000 ? 2 : 3;
		Out += static_cast<char>(Leads[Following] | Code >> (6 * Following));
		while (Following-- > 0) Out += static_cast<char>(0x80 | (Code >> (6 * Following) & 0x3F));
		return true;
	}

	bool String(std::string& Out)
	{
		constexpr std::string_view Escapes = "\"\\/bfnrt", Meanings = "\"\\/\b\f\n\r\t";
		if (!Token("\"")) return Expected("a string");
		for (char Letter = Peek(); Letter != '"'; Letter = Peek())
		{
			if (static_cast<unsigned char>(Letter) < ' ') return Expected("a closing quote");
			++Next;
			if (Letter != '\\') Out += Letter;
			else if (Take("u"))
			{
				if (!CodePoint(Out)) return false;
			}
			else if (Escapes.find(Peek()) == std::string_view::npos) return Expected("an escape");
			else Out += Meanings[Escapes.find(Source[Next++])];
		}
		++Next;
		return true;
	}

	std::string_view Source;
	std::size_t Next = 0;
};

static void AppendQuoted(const std::string& Chars, std::string& Out)
{
	Out += '"';
	for (const char Letter : Chars)
	{
		if (Letter == '"' || Letter == '\\') Out += {'\\', Letter};
		else if (static_cast<unsigned char>(Letter) >= ' ') Out += Letter;
		else Out += {'\\', 'u', '0', '0', "01"[Letter >> 4], "0123456789abcdef"[Letter & 15]};
	}
	Out += '"';
}

/** 17 digits bring any double back exactly. The locale's decimal mark, which may be several bytes, becomes a point. */
static void AppendReal(double Value, std::string& Out)
{
	char Printed[48];
	std::snprintf(Printed, sizeof Printed, "%.17g", Value);
	std::string Number = Printed;
	const char* Plain = "0123456789e+-";
	const std::size_t Mark = Number.find_first_not_of(Plain);
	if (Mark != std::string::npos) Number.replace(Mark, Number.find_first_of(Plain, Mark) - Mark, ".");
	else if (Number.find('e') == std::string::npos) Number += ".0";
	Out += Number;
}

static const FJson& NullJson()
{
	static const FJson Value;
	return Value;
}

FJson FJson::Array(std::initializer_list<FJson> Values)
{
	FJson Made;
	Made.Kind = EKind::Array;
	Made.Children.assign(Values);
	return Made;
}

FJson FJson::Object(std::initializer_list<std::pair<const char*, FJson>> Members)
{
	FJson Made;
	Made.Kind = EKind::Object;
	for (const auto& Member : Members) Made.Set(Member.first, Member.second);
	return Made;
}

bool FJson::Parse(std::string_view Source, FJson& Out, std::string& Error)
{
	FJsonParser Parser(Source);
	FJson Parsed;
	if (!Parser.Document(Parsed))
	{
		Error = Parser.Error;
		return false;
	}
	Out = std::move(Parsed);
	return true;
}

std::string FJson::Dump() const
{
	std::string Out;
	AppendTo(Out);
	return Out;
}

void FJson::AppendTo(std::string& Out) const
{
	if (Is(EKind::Array) || Is(EKind::Object))
	{
		Out += Is(EKind::Array) ? '[' : '{';
		for (std::size_t Index = 0; Index < Children.size(); ++Index)
		{
			if (Index > 0) Out += ',';
			if (Index < Names.size())
			{
				AppendQuoted(Names[Index], Out);
				Out += ':';
			}
			Children[Index].AppendTo(Out);
		}
		Out += Is(EKind::Array) ? ']' : '}';
	}
	else if (Is(EKind::String)) AppendQuoted(Chars, Out);
	else if (Is(EKind::Boolean)) Out += Whole ? "true" : "false";
	else if (Is(EKind::Integer)) Out += std::to_string(Whole);
	else if (Is(EKind::Real) && IsFinite()) AppendReal(Real, Out);
	else Out += "null";
}

bool FJson::IsFinite() const
{
	for (const FJson& Child : Children)
	{
		if (!Child.IsFinite()) return false;
	}
	return std::isfinite(Real);
}

const FJson& FJson::At(std::size_t Index) const { return Index < Children.size() ? Children[Index] : NullJson(); }

const FJson* FJson::Find(std::string_view Key) const
{
	for (std::size_t Index = 0; Index < Names.size(); ++Index)
	{
		if (Names[Index] == Key) return &Children[Index];
	}
	return nullptr;
}

const FJson& FJson::operator[](std::string_view Key) const
{
	const FJson* Found = Find(Key);
	return Found ? *Found : NullJson();
}

void FJson::Set(std::string Key, FJson Value)
{
	if (const FJson* Found = Find(Key))
	{
		Children[static_cast<std::size_t>(Found - Children.data())] = std::move(Value);
		return;
	}
	Names.push_back(std::move(Key));
	Children.push_back(std::move(Value));
}
}
