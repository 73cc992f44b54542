#include "CrumpleClient/ModelCache.h"

namespace Crumple
{
static std::string FromBase64(const std::string& Text)
{
	std::string Bytes;
	unsigned Bits = 0, Count = 0;
	for (const char Digit : Text)
	{
		if (Digit == '=') break;
		Bits = Bits << 6 | static_cast<unsigned>(Digit >= 'a' ? Digit - 'a' + 26 : Digit >= 'A' ? Digit - 'A' : Digit >= '0' ? Digit - '0' + 52 : Digit == '+' ? 62 : 63);
		if ((Count += 6) >= 8) Bytes += static_cast<char>(Bits >> (Count -= 8));
	}
	return Bytes;
}

static bool EndsWithGlb(const std::string& Name)
{
	std::string Ending = Name.substr(Name.size() < 4 ? 0 : Name.size() - 4);
	for (char& Letter : Ending) Letter = Letter >= 'A' && Letter <= 'Z' ? static_cast<char>(Letter - 'A' + 'a') : Letter;
	return Ending == ".glb";
}

void FModelCache::Get(FSession& Session, const std::string& Name, FOnModel Then)
{
	if (const auto Found = Models.find(Name); Found != Models.end()) return Then(&Found->second, "");
	Waiting[Name].push_back(std::move(Then));
	if (Waiting[Name].size() > 1) return;
	// Other names are built in or hold a hash, so their delivered files cannot be stale.
	const bool bFileName = EndsWithGlb(Name);
	const std::string Path = Folder + "/" + Name + (bFileName ? "" : ".glb");
	if (std::string Bytes; !bFileName && System.Load(Path, Bytes)) return Finish(Name, Bytes, "");
	FModelRequest Request;
	Request.Name = Name;
	Session.Request(Request, [this, Name, Path](const FAnswer& Answer)
	{
		std::string Bytes = FromBase64(Answer.Value.AsString());
		const bool bMissing = Answer.Failure && !System.Load(Path, Bytes);
		Finish(Name, Bytes, bMissing ? Answer.Failure->Message : "");
	});
}

void FModelCache::Finish(const std::string& Name, std::string_view Bytes, std::string Problem)
{
	FModelData Parsed;
	if (Problem.empty()) Problem = ReadModel(Bytes, Parsed);
	const FModelData* Model = Problem.empty() ? &(Models[Name] = std::move(Parsed)) : nullptr;
	for (const FOnModel& Then : std::exchange(Waiting[Name], {})) Then(Model, Problem);
}
}
