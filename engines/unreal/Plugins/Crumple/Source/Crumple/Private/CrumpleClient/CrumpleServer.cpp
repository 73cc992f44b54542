#include "CrumpleClient/Server.h"

#include "CrumpleClient/Fields.h"

namespace Crumple
{
std::string WindowsArguments(const std::vector<std::string>& Words)
{
	std::string Line;
	for (const std::string& Word : Words)
	{
		Line += Line.empty() ? "\"" : " \"";
		// Backslashes are doubled only where a quote follows them.
		std::size_t Backslashes = 0;
		for (const char Letter : Word)
		{
			if (Letter == '"') Line.append(Backslashes + 1, '\\');
			Backslashes = Letter == '\\' ? Backslashes + 1 : 0;
			Line += Letter;
		}
		Line.append(Backslashes, '\\') += '"';
	}
	return Line;
}

std::string ReadServerFile(ISystem& System, const std::string& Folder, FServerOptions& Options)
{
	if (!Options.Command.empty() && !Options.Project.empty()) return "";
	const std::string Path = Folder + "/server.json";
	std::string Contents, Error, Project;
	std::vector<std::string> Command;
	FJson Json;
	if (!System.Load(Path, Contents)) return "There is no " + Path + ". Run `crumple deliver unreal`, or set the command and the project.";
	const std::string ByteOrderMark = "\xEF\xBB\xBF";
	if (Contents.rfind(ByteOrderMark, 0) == 0) Contents.erase(0, ByteOrderMark.size());
	if (!FJson::Parse(Contents, Json, Error)) return Path + " is not JSON: " + Error + ".";
	if (!Read(Json["command"], Command) || Command.empty() || !Read(Json["project"], Project) || Project.empty())
	{
		return Path + " needs \"command\", a list of words, and \"project\", a folder.";
	}
	if (Command[0].rfind("./", 0) == 0 || Command[0].rfind("../", 0) == 0) Command[0] = Folder + "/" + Command[0];
	const bool bAbsolute = Project[0] == '/' || Project[0] == '\\' || Project.find(':') == 1;
	if (Options.Command.empty()) Options.Command = Command;
	if (Options.Project.empty()) Options.Project = bAbsolute ? Project : Folder + "/" + Project;
	return "";
}

FServerProcess::FServerProcess(ISystem& InSystem, const FServerOptions& Options) : System(InSystem), ReadyPath(InSystem.NewScratchPath())
{
	if (Options.Command.empty() || ReadyPath.empty())
	{
		Error = ReadyPath.empty() ? "There is no temporary folder for the server's ready file." : "The server's command is empty.";
		return;
	}
	std::vector<std::string> Words = Options.Command;
	Words.insert(Words.end(), {"serve", Options.Project, "--port", "0", "--tcp-port", "0", "--ready-file", ReadyPath});
	Words.insert(Words.end(), {"--parent", std::to_string(System.OwnProcessId()), "--stop-file", StopPath()});
	if (Options.bLockstep) Words.push_back("--lockstep");
	if (Options.bHostPhysics) Words.insert(Words.end(), {"--physics", "host"});
	if (Options.Seed) Words.insert(Words.end(), {"--seed", std::to_string(*Options.Seed)});
	Words.insert(Words.end(), Options.Arguments.begin(), Options.Arguments.end());
	Child = System.Launch(Words);
	if (!Child) Error = "Could not run \"" + Words[0] + "\". Install Crumple, or correct the server's command.";
}

FServerProcess::~FServerProcess()
{
	if (Port != 0) AskToStop();
	Child.reset();
	if (!ReadyPath.empty()) System.DiscardScratch(ReadyPath);
}

// It finishes its recording first. A file asks it to, since Windows has no signal for that.
void FServerProcess::AskToStop()
{
	constexpr int ExitWithinMs = 2000, ExitCheckMs = 10;
	int ExitCode = 0;
	if (Child->HasExited(ExitCode) || !System.TouchScratch(StopPath())) return;
	for (int Waited = 0; Waited < ExitWithinMs && !Child->HasExited(ExitCode); Waited += ExitCheckMs) System.Pause(ExitCheckMs);
	System.DiscardScratch(StopPath());
}

void FServerProcess::Poll()
{
	if (!Error.empty()) return;
	// Asked before the file is read, so that the reason of a server that has just given up is not missed.
	int ExitCode = 0;
	const bool bExited = Child->HasExited(ExitCode);
	if (Port == 0) ReadReadyFile();
	if (bExited && Error.empty()) Error = "The server exited with code " + std::to_string(ExitCode) + ".";
}

void FServerProcess::ReadReadyFile()
{
	std::string Contents, Unused;
	if (!System.Load(ReadyPath, Contents)) return;
	System.DiscardScratch(ReadyPath);
	FJson Ready;
	FJson::Parse(Contents, Ready, Unused);
	Port = static_cast<int>(Ready["tcpPort"].AsInteger());
	ProcessId = static_cast<int>(Ready["pid"].AsInteger());
	Token = Ready["token"].AsString();
	if (Ready.Find("error")) Error = "The server could not start: " + Ready["error"].AsString();
	else if (Port == 0) Error = "The server's ready file names no port. Is the command Crumple's?";
}
}
