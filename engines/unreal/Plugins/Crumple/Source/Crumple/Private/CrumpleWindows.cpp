// The client's sockets and processes on Windows, from Unreal's own.
#include "CrumpleBridge.h"
#include "CrumpleClient/System.h"

#if PLATFORM_WINDOWS

#include "HAL/FileManager.h"
#include "HAL/PlatformProcess.h"
#include "IPAddress.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "SocketSubsystem.h"
#include "Sockets.h"

namespace Crumple
{
namespace OnWindows
{
// Windows takes two seconds to refuse a connection, while a server on this machine accepts at once.
constexpr double ConnectWithinSeconds = 0.05;

static ISocketSubsystem& Sockets() { return *ISocketSubsystem::Get(PLATFORM_SOCKETSUBSYSTEM); }

class FConnection final : public IConnection
{
public:
	~FConnection() override
	{
		if (Socket) Sockets().DestroySocket(Socket);
	}

	bool Open(int Port)
	{
		const TSharedRef<FInternetAddr> Address = Sockets().CreateInternetAddr(FNetworkProtocolTypes::IPv4);
		Address->SetLoopbackAddress();
		Address->SetPort(Port);
		Socket = Sockets().CreateSocket(NAME_Stream, TEXT("Crumple"), Address->GetProtocolType());
		return Socket && Socket->SetNonBlocking(true) && Socket->SetNoDelay(true) && Socket->Connect(*Address)
			&& Socket->Wait(ESocketWaitConditions::WaitForWrite, FTimespan::FromSeconds(ConnectWithinSeconds));
	}

	int Send(std::string_view Bytes) override
	{
		int32 Count = 0;
		if (Socket->Send(reinterpret_cast<const uint8*>(Bytes.data()), static_cast<int32>(Bytes.size()), Count)) return Count;
		return Sockets().GetLastErrorCode() == SE_EWOULDBLOCK ? 0 : -1;
	}

	int Receive(char* Buffer, int Capacity) override
	{
		// For a stream, Recv gives true and no bytes when it would block, and false at the end.
		int32 Count = 0;
		return Socket->Recv(reinterpret_cast<uint8*>(Buffer), Capacity, Count) ? Count : -1;
	}

	void Wait(double Seconds) override { Socket->Wait(ESocketWaitConditions::WaitForRead, FTimespan::FromSeconds(Seconds)); }

private:
	FSocket* Socket = nullptr;
};

class FChild final : public IChild
{
public:
	explicit FChild(FProcHandle InHandle) : Handle(InHandle) {}

	~FChild() override
	{
		// The whole tree: a virtual environment's python.exe only launches the real one.
		if (FPlatformProcess::IsProcRunning(Handle)) FPlatformProcess::TerminateProc(Handle, true);
		FPlatformProcess::CloseProc(Handle);
	}

	bool HasExited(int& ExitCode) override { return FPlatformProcess::GetProcReturnCode(Handle, &ExitCode); }

private:
	FProcHandle Handle;
};

class FSystem final : public ISystem
{
public:
	std::unique_ptr<IConnection> Connect(int Port) override
	{
		auto Connection = std::make_unique<FConnection>();
		if (!Connection->Open(Port)) return nullptr;
		return Connection;
	}

	std::unique_ptr<IChild> Launch(const std::vector<std::string>& Words) override
	{
		const FString Arguments = Wide(WindowsArguments({Words.begin() + 1, Words.end()}));
		const FProcHandle Handle = FPlatformProcess::CreateProc(*Wide(Words[0]), *Arguments, false, true, true, nullptr, 0, nullptr, nullptr);
		if (!Handle.IsValid()) return nullptr;
		return std::make_unique<FChild>(Handle);
	}

	int OwnProcessId() override { return static_cast<int>(FPlatformProcess::GetCurrentProcessId()); }
	std::string NewScratchPath() override { return Narrow(FPaths::CreateTempFilename(FPlatformProcess::UserTempDir(), TEXT("crumple-"), TEXT(".json"))); }
	bool TouchScratch(const std::string& Path) override { return FFileHelper::SaveArrayToFile(TArray<uint8>(), *Wide(Path)); }
	void Pause(int Milliseconds) override { FPlatformProcess::Sleep(Milliseconds / 1000.0f); }
	void DiscardScratch(const std::string& Path) override { IFileManager::Get().Delete(*Wide(Path), false, false, true); }

	bool Load(const std::string& Path, std::string& Contents) override
	{
		TArray<uint8> Bytes;
		if (!FFileHelper::LoadFileToArray(Bytes, *Wide(Path), FILEREAD_Silent)) return false;
		Contents.assign(reinterpret_cast<const char*>(Bytes.GetData()), Bytes.Num());
		return true;
	}
};
}

ISystem& NativeSystem()
{
	static OnWindows::FSystem System;
	return System;
}
}

#endif
